package measures

import (
	"cmp"
	"context"
	"slices"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// tally counts the real nodes by a measure, leaving out those for which it is negative.
func (m *measured) tally(of func(v int32) int32) (counts []int32) {
	for v := range int32(len(m.Keys)) {
		if value := int(of(v)); value >= 0 {
			if value >= len(counts) {
				counts = append(counts, make([]int32, value+1-len(counts))...)
			}
			counts[value]++
		}
	}
	return counts
}

func at(values []int32) func(int32) int32 { return func(v int32) int32 { return values[v] } }

func (m *measured) inDegree(v int32) int32  { return int32(len(m.In(v))) }
func (m *measured) outDegree(v int32) int32 { return int32(len(m.Out(v))) }

// groups counts the values that real nodes have, and the nodes of the commonest.
func (m *measured) groups(of []int32) (count, largest int64) {
	for _, size := range m.tally(at(of)) {
		count, largest = count+int64(min(size, 1)), max(largest, int64(size))
	}
	return count, largest
}

func (m *measured) summarise(s *assayv1.MeasureStudy) {
	s.Nodes, s.Junctions, s.Modularity = int64(len(m.Keys)), int64(m.Nodes()-len(m.Keys)), m.modularity
	for v, corners := range m.triangles {
		s.Edges, s.Triangles = s.GetEdges()+int64(m.outDegree(int32(v))), s.GetTriangles()+corners
	}
	s.Triangles /= 3
	s.Components, s.LargestComponent = m.groups(m.component)
	s.Communities, s.LargestCommunity = m.groups(m.community)
	s.Colours, _ = m.groups(m.colour)
	if cores := m.tally(at(m.core)); len(cores) > 0 {
		s.TopCore, s.TopCoreNodes = int32(len(cores)-1), int64(cores[len(cores)-1])
	}
	if m.distance != nil {
		s.Distance, s.Downstream = m.reach(m.distance), m.reach(m.downstream)
	}
}

func (m *measured) reach(distance []int32) *assayv1.MeasuredReach {
	r := new(assayv1.MeasuredReach)
	for _, d := range distance[:len(m.Keys)] {
		if d >= 0 {
			r.Nodes, r.Farthest = r.GetNodes()+1, max(r.GetFarthest(), d)
		}
	}
	return r
}

// top lists the real nodes of highest PageRank, the older first among equals.
func (m *measured) top(ctx context.Context, names *namer, n int) ([]*assayv1.MeasuredNode, error) {
	var best []int32
	var least float32
	cut := func() {
		slices.SortFunc(best, func(a, b int32) int { return cmp.Or(cmp.Compare(m.rank[b], m.rank[a]), cmp.Compare(a, b)) })
		best = best[:min(n, len(best))]
	}
	for v, rank := range m.rank[:len(m.Keys)] {
		if rank > least && n > 0 {
			if best = append(best, int32(v)); len(best) == 2*n {
				cut()
				least = m.rank[best[n-1]]
			}
		}
	}
	cut()
	keys := graph.Column(best, func(v *int32) schema.Pos { return m.Keys[*v] })
	sorted := slices.Sorted(slices.Values(keys))
	ids, err := names.spell(ctx, sorted)
	if err != nil {
		return nil, err
	}
	top := make([]*assayv1.MeasuredNode, len(best))
	for i, v := range best {
		row, _ := slices.BinarySearch(sorted, keys[i])
		top[i] = &assayv1.MeasuredNode{
			Id: string(ids.at(row)), Pagerank: float64(m.rank[v]), InDegree: int64(m.inDegree(v)), OutDegree: int64(m.outDegree(v)),
			Core: m.core[v], Triangles: m.triangles[v], Community: m.community[v],
		}
	}
	return top, nil
}
