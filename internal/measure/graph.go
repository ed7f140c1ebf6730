// Package measure computes measures of a graph that is held in memory as
// adjacency arrays. It uses GOMAXPROCS threads, and no result depends on how many.
//
// Louvain takes a graph as it is. Every other measure is that of the simple
// graph, without weights, loops or repeated edges. Only PageRank and Downstream
// heed direction.
package measure

import (
	"runtime"
	"sync"
)

// Edge is any type with these fields, such as dataset.Edge.
type Edge interface{ ~struct{ From, To int32 } }

type edge struct{ From, To int32 }

// Graph lists each edge at both of its ends. It takes 12 bytes a node and 8 an
// edge, or 16 with weights. Repeated edges and loops are kept, except by Simple.
type Graph struct {
	// Node v's neighbours are neighbours[first[v]:first[v+1]]: the heads of the
	// out[v] edges that leave it and then the tails of those that enter it.
	first      []int
	out        []uint32 // nil if the edges have no direction
	neighbours []int32
	weights    []float32 // nil if all are 1
	// mutual is nil unless the graph is simple. The last mutual[v] heads are then
	// the first tails too, so that each neighbour is listed once.
	mutual []uint32

	simplify   sync.Once
	simplified *Graph
}

// FromEdges builds the graph of nodes 0 to nodes-1, between which the edges must lie.
func FromEdges[E Edge](nodes int, edges []E) *Graph { return FromWeighted(nodes, edges, nil) }

// FromWeighted also takes a weight for each edge, which is finite and not negative.
func FromWeighted[E Edge](nodes int, edges []E, weights []float32) *Graph {
	return fromLists(nodes, [][]E{edges}, weights)
}

// fromLists takes weights only with a single list.
func fromLists[E Edge](nodes int, lists [][]E, weights []float32) *Graph {
	edges := 0
	for _, list := range lists {
		edges += len(list)
	}
	g := &Graph{first: make([]int, nodes+1), out: make([]uint32, nodes), neighbours: make([]int32, 2*edges)}
	if weights != nil {
		g.weights = make([]float32, len(g.neighbours))
	}
	// A task owns one direction of a range of nodes and reads all the edges, so
	// that it needs no lock and leaves them in their order.
	ranges := min((runtime.GOMAXPROCS(0)+1)/2, 8)
	inTasks := func(do func(back bool, low, size uint32)) {
		spread(2*ranges, 1, func(_, task, _ int) {
			low, high := task/2*nodes/ranges, (task/2+1)*nodes/ranges
			do(task%2 == 1, uint32(low), uint32(high-low))
		})
	}
	in := make([]uint32, nodes)
	inTasks(func(back bool, low, size uint32) {
		count := g.out
		if back {
			count = in
		}
		for _, list := range lists {
			for _, e := range list {
				if v, _ := edge(e).ends(back); uint32(v)-low < size {
					count[v]++
				}
			}
		}
	})
	for v := range nodes {
		g.first[v+1] = g.first[v] + int(g.out[v]) + int(in[v])
	}
	if g.first[nodes] != len(g.neighbours) {
		panic("measure: an edge ends outside the graph")
	}
	inTasks(func(back bool, low, size uint32) {
		next := append([]int(nil), g.first[low:low+size]...)
		if back {
			for i := range next {
				next[i] += int(g.out[int(low)+i])
			}
		}
		for _, list := range lists {
			for i, e := range list {
				v, other := edge(e).ends(back)
				if own := uint32(v) - low; own < size {
					g.neighbours[next[own]] = other
					if weights != nil {
						g.weights[next[own]] = weights[i]
					}
					next[own]++
				}
			}
		}
	})
	return g
}

func (e edge) ends(back bool) (near, far int32) {
	if back {
		return e.To, e.From
	}
	return e.From, e.To
}

// Nodes counts them.
func (g *Graph) Nodes() int { return len(g.first) - 1 }

// Edges counts them. In a simple graph, two that join the same nodes count as one.
func (g *Graph) Edges() int { return len(g.neighbours) / 2 }

// Neighbours is Out and then In, which in a simple graph overlap. All three share the graph's memory.
func (g *Graph) Neighbours(v int32) []int32 { return g.neighbours[g.first[v]:g.first[v+1]] }

// Out lists the nodes to which v has an edge: in the order of the edges, unless the graph is simple.
func (g *Graph) Out(v int32) []int32 { return g.Neighbours(v)[:g.out[v]] }

// In lists the nodes that have an edge to v, in the same order.
func (g *Graph) In(v int32) []int32 {
	if g.mutual != nil {
		return g.Neighbours(v)[g.out[v]-g.mutual[v]:]
	}
	return g.Neighbours(v)[g.out[v]:]
}

func (g *Graph) degree(v int32) int32 { return int32(g.first[v+1] - g.first[v]) }

// weight is that of the edge to neighbours[i].
func (g *Graph) weight(i int) float64 {
	if g.weights == nil {
		return 1
	}
	return float64(g.weights[i])
}
