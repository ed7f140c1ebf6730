package measure

import (
	"math/bits"
	"slices"
	"sync/atomic"
)

// Colours numbers the nodes from 0 so that neighbours differ. In order of
// falling degree, and then of number, each takes the lowest colour that is free.
// Threads colour the nodes whose earlier neighbours are done (Jones and Plassmann, 1993).
func Colours(g *Graph) []int32 {
	g = g.Simple()
	// Until a node is coloured this is -1, less the neighbours that it waits for.
	colour := make([]int32, g.Nodes())
	earlier := g.earlier()
	var frontier []int32
	for v := range int32(g.Nodes()) {
		if colour[v] = -1 - earlier.degree(v); colour[v] == -1 {
			frontier = append(frontier, v)
		}
	}
	new(flood).run(frontier, g.Neighbours, func(_ int32, nodes, far, next []int32) []int32 {
		var room [4]uint64
		for _, v := range nodes {
			most := earlier.degree(v)
			taken := slices.Grow(room[:0], int(most/64+1))[:most/64+1]
			clear(taken)
			for _, u := range earlier.Neighbours(v) {
				if c := atomic.LoadInt32(&colour[u]); c <= most {
					taken[c/64] |= 1 << (c % 64)
				}
			}
			word := slices.IndexFunc(taken, func(w uint64) bool { return ^w != 0 })
			atomic.StoreInt32(&colour[v], int32(64*word+bits.TrailingZeros64(^taken[word])))
		}
		for _, u := range far {
			if atomic.LoadInt32(&colour[u]) < 0 && atomic.AddInt32(&colour[u], 1) == -1 {
				next = append(next, u)
			}
		}
		return next
	})
	return colour
}
