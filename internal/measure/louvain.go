package measure

import (
	"context"
	"math/rand/v2"
)

// Louvain finds communities of high modularity (Blondel and others, 2008),
// taking no account of direction. They are numbered from 0 in the order of their
// first nodes. A graph without edges has a community for each node, and modularity 0.
func Louvain(ctx context.Context, g *Graph, seed uint64) (community []int32, modularity float64, err error) {
	m := &mover{random: rand.New(rand.NewPCG(seed, 0))}
	whole := level{g, g.strengths()}
	for _, s := range whole.strength {
		m.sum += s
	}
	community = singletons(g.Nodes())
	if m.sum == 0 {
		return community, 0, ctx.Err()
	}
	for l := whole; ; {
		merged := singletons(l.Nodes())
		if err := m.settle(ctx, l, merged); err != nil {
			return nil, 0, err
		}
		count := renumber(merged)
		if count == l.Nodes() {
			break
		}
		for v, c := range community {
			community[v] = merged[c]
		}
		l = l.contract(merged, count, &m.tallies)
	}
	// Merging carries along nodes that are by now better off elsewhere.
	if err := m.settle(ctx, whole, community); err != nil {
		return nil, 0, err
	}
	renumber(community)
	return community, whole.modularity(community, m.sum), nil
}

// level is a graph whose nodes may stand for communities of another.
type level struct {
	*Graph
	// strength is the weight of a node's edges, with those inside it counted twice.
	strength []float64
}

// nodesPerPiece is the work that a thread takes at a time in a pass over all nodes.
const nodesPerPiece = 2048

func (g *Graph) strengths() []float64 {
	strength := make([]float64, g.Nodes())
	spread(g.Nodes(), nodesPerPiece, func(_, from, to int) {
		for v := from; v < to; v++ {
			for i := g.first[v]; i < g.first[v+1]; i++ {
				strength[v] += g.weight(i)
			}
		}
	})
	return strength
}

// totals sums the strength of each community.
func (l level) totals(community []int32, count int) []float64 {
	total := make([]float64, count)
	for v, c := range community {
		total[c] += l.strength[v]
	}
	return total
}

func (l level) modularity(community []int32, weight float64) (q float64) {
	inside := make([]float64, pieces(l.Nodes(), nodesPerPiece))
	spread(l.Nodes(), nodesPerPiece, func(_, from, to int) {
		var sum float64
		for v := from; v < to; v++ {
			for i := l.first[v]; i < l.first[v+1]; i++ {
				if community[l.neighbours[i]] == community[v] {
					sum += l.weight(i)
				}
			}
		}
		inside[from/nodesPerPiece] = sum
	})
	for _, sum := range inside {
		q += sum / weight
	}
	for _, total := range l.totals(community, l.Nodes()) {
		q -= total / weight * total / weight
	}
	return q
}

func singletons(n int) []int32 {
	community := make([]int32, n)
	for v := range community {
		community[v] = int32(v)
	}
	return community
}

// renumber numbers communities from 0 in the order of their first nodes, and counts them.
func renumber(community []int32) (count int) {
	number := make([]int32, len(community)) // plus one
	for v, c := range community {
		if number[c] == 0 {
			count++
			number[c] = int32(count)
		}
		community[v] = number[c] - 1
	}
	return count
}
