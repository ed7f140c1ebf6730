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
	frontier := make([]int32, len(core))
	for k := int32(0); len(left) > 0; {
		var least int32
		if left, frontier, least = sift(core, k, left, frontier); len(frontier) == 0 {
			k = least
			continue
		}
		f.run(frontier, g.Neighbours, func(_ int32, _, far, next []int32) []int32 { return peel(core, k, far, next) })
		k++
	}
	return core
}

// sift parts the nodes left into those above k, of which it gives the least count, and
// those at k, which go in room. It has no branch for the processor to guess wrong.
func sift(core []int32, k int32, left, room []int32) (above, at []int32, least int32) {
	kept, found, gap := 0, 0, uint32(math.MaxInt32)
	room = room[:len(left)]
	for _, v := range left {
		over := core[v] - k
		left[kept], room[found] = v, v
		kept, found = kept+int(uint32(-over)>>31), found+int(uint32((over-1)&^over)>>31)
		gap = min(gap, uint32(over))
	}
	return left[:kept], room[:found], k + int32(gap)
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
