package measure

import "context"

const (
	// Damping is the chance that PageRank's walker follows an edge.
	Damping = 0.85
	// Passes end with one that changes the ranks by less than this in all.
	rankTolerance = 1e-6
	maxPasses     = 200
	piecesPerWave = 32
)

// PageRank gives the share of its time that a walker spends at each node, and
// how much the last pass added to that. The ranks sum to 1. At a node that no
// edge leaves, the walker starts again anywhere.
//
// It solves x = 1 + Damping·Ax by Gauss-Seidel passes, and scales x. Threads share
// one wave of nodes at a time. A node sees the new values of earlier waves and of
// its own piece, so edges that follow the nodes' order, as payments do, need few passes.
func PageRank(ctx context.Context, g *Graph) (rank, change []float32, err error) {
	g = g.Simple()
	n := g.Nodes()
	size := max(n/(32*piecesPerWave), 1024)
	wave := size * piecesPerWave
	rank, change = make([]float32, n), make([]float32, n)
	// What each node passes along an edge, and after those the new values of a wave.
	shares := make([]float32, n+min(wave, n))
	var total float64
	for range maxPasses {
		var changed float64
		for first := 0; first < n; first += wave {
			if err := ctx.Err(); err != nil {
				return nil, nil, err
			}
			var gains [piecesPerWave]float64
			count := min(wave, n-first)
			spread(count, size, func(_, from, to int) {
				gains[from/size] = g.pull(shares, rank, change, first+from, first+to, n-first)
			})
			copy(shares[first:], shares[n:n+count])
			for _, gain := range gains {
				changed += gain
			}
		}
		if total += changed; changed <= rankTolerance*total {
			break
		}
	}
	spread(n, nodesPerPiece, func(_, from, to int) {
		for v := from; v < to; v++ {
			rank[v], change[v] = float32(float64(rank[v])/total), float32(float64(change[v])/total)
		}
	})
	return rank, change, nil
}

// pull updates a piece, whose new shares lie at an offset from the old. Values only ever rise.
func (g *Graph) pull(shares, rank, change []float32, from, to, offset int) (gain float64) {
	for v := from; v < to; v++ {
		var sum float64
		for _, u := range g.neighbours[g.first[v]+int(g.out[v]-g.mutual[v]) : g.first[v+1]] {
			fresh := (int(u) - v) &^ (int(u) - from) >> 63 // all ones if from <= u < v; a branch would often be guessed wrong
			sum += float64(shares[int(u)+offset&fresh])
		}
		x := float32(1 + sum)
		gain += float64(x) - float64(rank[v])
		rank[v], change[v] = x, x-rank[v]
		shares[v+offset] = Damping * x / float32(max(g.out[v], 1))
	}
	return gain
}
