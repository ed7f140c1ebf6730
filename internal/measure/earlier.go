package measure

import "math/bits"

// earlier keeps of each node's neighbours those that come before it, in order of
// falling degree and then of number. It takes 8 bytes a node and 4 an edge.
func (g *Graph) earlier() *Graph {
	n := g.Nodes()
	degree := make([]int32, n)
	for v := range degree {
		degree[v] = g.degree(int32(v))
	}
	e := &Graph{first: make([]int, n+1), neighbours: make([]int32, g.Edges())}
	// The first pass notes its verdicts as bits, so that the second needs no look-up.
	verdicts := make([][]uint64, pieces(n, nodesPerPiece))
	spread(n, nodesPerPiece, func(_, from, to int) {
		keep, at := make([]uint64, pieces(g.first[to]-g.first[from], 64)), 0
		for v := from; v < to; v++ {
			own, kept := int64(degree[v])<<32-int64(v), 0
			for _, u := range g.Neighbours(int32(v)) {
				before := uint64(own-(int64(degree[u])<<32-int64(u))) >> 63
				keep[at>>6] |= before << (at & 63)
				at, kept = at+1, kept+int(before)
			}
			e.first[v+1] = kept
		}
		verdicts[from/nodesPerPiece] = keep
	})
	for v := range n {
		e.first[v+1] += e.first[v]
	}
	spread(n, nodesPerPiece, func(_, from, _ int) {
		all, at := g.neighbours[g.first[from]:], e.first[from]
		for i, word := range verdicts[from/nodesPerPiece] {
			for ; word != 0; word &= word - 1 {
				e.neighbours[at] = all[64*i+bits.TrailingZeros64(word)]
				at++
			}
		}
	})
	return e
}
