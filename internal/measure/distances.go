package measure

import (
	"slices"
	"sync/atomic"
)

// Distances gives the fewest edges, in either direction, from any of the sources to each node, or -1.
func Distances(g *Graph, sources []int32) []int32 { return distances(g.Nodes(), sources, g.Neighbours) }

// Downstream is Distances along the edges' direction only.
func Downstream(g *Graph, sources []int32) []int32 { return distances(g.Nodes(), sources, g.Out) }

func distances(nodes int, sources []int32, links func(int32) []int32) []int32 {
	distance := slices.Repeat([]int32{-1}, nodes)
	for _, v := range sources {
		distance[v] = 0
	}
	new(flood).run(slices.Clone(sources), links, func(round int32, _, far, next []int32) []int32 {
		for _, u := range far {
			if atomic.LoadInt32(&distance[u]) < 0 && atomic.CompareAndSwapInt32(&distance[u], -1, round+1) {
				next = append(next, u)
			}
		}
		return next
	})
	return distance
}
