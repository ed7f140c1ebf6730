package measure

import (
	"sync/atomic"
)

// Triangles counts those that each node is a corner of.
func Triangles(g *Graph) []int64 {
	// Each is found once, from its last corner, so no hub's neighbours are ever paired.
	e := g.Simple().earlier()
	count := make([]int64, e.Nodes())
	var threads [maxThreads]struct {
		marks  []uint64
		lists  [][]int32
		warmed int32 // written only so that reads which warm the cache are compiled
	}
	spread(e.Nodes(), frontierPiece, func(thread, from, to int) {
		t := &threads[thread]
		if t.marks == nil {
			t.marks = make([]uint64, pieces(e.Nodes(), 64))
		}
		marks, lists, warmed := t.marks, t.lists[:0], int32(0)
		for _, u := range e.neighbours[e.first[from]:e.first[to]] {
			lists = append(lists, e.Neighbours(u))
		}
		for _, list := range lists {
			if len(list) > 0 {
				warmed += list[0]
			}
		}
		t.lists, t.warmed = lists, warmed
		for v := from; v < to; v++ {
			own := e.Neighbours(int32(v))
			if len(own) > 1 {
				if found := closeTriangles(own, lists, marks, count); found > 0 {
					atomic.AddInt64(&count[v], found)
				}
			}
			lists = lists[len(own):]
		}
	})
	return count
}

// closeTriangles counts the edges among some nodes, whose lists are given, in all and at both ends.
func closeTriangles(nodes []int32, lists [][]int32, marks []uint64, count []int64) (all int64) {
	for _, u := range nodes {
		marks[u>>6] |= 1 << (u & 63)
	}
	for i, u := range nodes {
		var found int64
		for _, w := range lists[i] {
			if marks[w>>6]>>(w&63)&1 != 0 {
				found++
				atomic.AddInt64(&count[w], 1)
			}
		}
		if found > 0 {
			all += found
			atomic.AddInt64(&count[u], found)
		}
	}
	for _, u := range nodes {
		marks[u>>6] = 0
	}
	return all
}
