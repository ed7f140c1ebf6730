package measure

import (
	"math"
	"sync/atomic"
)

// Cores gives each node's core number: the highest k for which it lies in a
// subgraph whose nodes all have k neighbours there.
func Cores(g *Graph) []int32 {
	g = g.Simple()
	// A node's count of neighbours falls as they are peeled off, and stops at its core number.
	core, left := make([]int32, g.Nodes()), singletons(g.Nodes())
	for v := range core {
		core[v] = g.degree(int32(v))
	}
	var f flood
	frontier := make([]int32, 0, len(core))
	for k := int32(0); len(left) > 0; {
		kept, least := left[:0], int32(math.MaxInt32)
		frontier = frontier[:0]
		for _, v := range left {
			if core[v] > k {
				kept, least = append(kept, v), min(least, core[v])
			} else if core[v] == k {
				frontier = append(frontier, v)
			}
		}
		if left = kept; len(frontier) == 0 {
			k = least
			continue
		}
		f.run(frontier, g.Neighbours, func(_ int32, _, far, next []int32) []int32 { return peel(core, k, far, next) })
		k++
	}
	return core
}

// peel takes a neighbour from each of far that has more than k, and appends those left with k.
func peel(core []int32, k int32, far, next []int32) []int32 {
	above := 0
	for _, u := range far {
		far[above] = u
		above += int(uint32(k-atomic.LoadInt32(&core[u])) >> 31)
	}
	for _, u := range far[:above] {
		if now := atomic.AddInt32(&core[u], -1); now == k {
			next = append(next, u)
		} else if now < k {
			atomic.AddInt32(&core[u], 1)
		}
	}
	return next
}
