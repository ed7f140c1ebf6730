package measure

import "sync/atomic"

// Components numbers the connected parts from 0, in the order of their first nodes.
func Components(g *Graph) []int32 {
	// A parent is never above its child, so a part's root is its first node.
	parent := singletons(g.Nodes())
	root := func(v int32) int32 {
		for {
			p := atomic.LoadInt32(&parent[v])
			above := atomic.LoadInt32(&parent[p])
			if above == p {
				return p
			}
			atomic.StoreInt32(&parent[v], above)
			v = above
		}
	}
	spread(g.Nodes(), nodesPerPiece, func(_, from, to int) {
		for v := int32(from); v < int32(to); v++ {
			for _, u := range g.Out(v) {
				for a, b := root(v), root(u); a != b; a, b = root(a), root(b) {
					if atomic.CompareAndSwapInt32(&parent[max(a, b)], max(a, b), min(a, b)) {
						break
					}
				}
			}
		}
	})
	var count int32
	for v, p := range parent {
		if int(p) == v {
			parent[v], count = count, count+1
		} else {
			parent[v] = parent[p]
		}
	}
	return parent
}
