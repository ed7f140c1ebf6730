package measure

import (
	"context"
	"math"
	"slices"
)

const (
	// Damping is the chance that PageRank's walker follows an edge.
	Damping = 0.85
	// Passes end with one that changes the ranks by less than this in all.
	rankTolerance = 1e-6
	maxPasses     = 200

	wavesPerPass, piecesPerWave = 16, 32
)

// PageRank gives the share of its time that a walker spends at each node, and
// how far the last pass moved that. The ranks sum to 1. At a node that no edge
// leaves, the walker starts again anywhere. If every edge leads to a later node,
// as between transactions, the ranks are exact and the changes 0.
func PageRank(ctx context.Context, g *Graph) (rank, change []float32, err error) {
	n := g.Nodes()
	w := &walk{Graph: g.Simple(), rank: make([]float32, n), change: make([]float32, n), share: make([]float32, n)}
	total, exact := w.forward()
	if !exact {
		total = w.iterate(ctx)
	}
	if err := ctx.Err(); err != nil {
		return nil, nil, err
	}
	spread(n, nodesPerPiece, func(_, from, to int) {
		for v := from; v < to; v++ {
			w.rank[v], w.change[v] = w.rank[v]*float32(1/total), w.change[v]*float32(1/total)
		}
	})
	return w.rank, w.change, nil
}

// walk has ranks of any scale.
type walk struct {
	*Graph
	rank, change []float32
	share        []float32 // what a node passes along each of its edges
	passed       []float32 // the same for a rank of 1
}

func (g *Graph) passedOn(v int) float32 { return Damping / float32(max(g.out[v], 1)) }

// forward solves the ranks in one pass and sums them, unless an edge leads back.
func (w *walk) forward() (total float64, exact bool) {
	for v := range w.rank {
		sum := 1.0
		for _, u := range w.In(int32(v)) {
			if int(u) > v {
				return 0, false
			}
			sum += float64(w.share[u])
		}
		w.rank[v], total = float32(sum), total+sum
		w.share[v] = w.rank[v] * w.passedOn(v)
	}
	return total, true
}

// iterate makes Gauss-Seidel passes, and sums the ranks. Threads share one wave
// of nodes at a time. A node sees the new ranks of earlier waves and of its own piece.
func (w *walk) iterate(ctx context.Context) (total float64) {
	n := len(w.rank)
	size := max(n/(wavesPerPass*piecesPerWave), 256)
	inflows := make([]inflow, pieces(n, size))
	w.passed = make([]float32, n)
	spread(n, size, func(_, from, to int) { inflows[from/size] = w.inflow(from, to) })
	var scratch [maxThreads][]float64
	restart := 1 - Damping
	for range maxPasses {
		for first := 0; first < n && ctx.Err() == nil; first += size * piecesPerWave {
			count := min(size*piecesPerWave, n-first)
			spread(count, size, func(thread, from, _ int) {
				scratch[thread] = inflows[(first+from)/size].pull(w, restart, scratch[thread])
			})
			share, passed := w.share[first:][:count], w.passed[first:][:count]
			for i, rank := range w.rank[first:][:count] {
				share[i] = rank * passed[i]
			}
		}
		var changed, stranded float64
		total = 0
		for i := range inflows {
			f := &inflows[i]
			total, changed, stranded = total+f.total, changed+f.changed, stranded+f.stranded
		}
		if changed <= rankTolerance*total || ctx.Err() != nil {
			break
		}
		restart = ((1-Damping)*total + Damping*stranded) / float64(n)
	}
	return total
}

// inflow is the edges into a piece of the nodes. It is laid out so that no loop's
// length depends on a node's degree, which the processor would guess wrong.
type inflow struct {
	from int
	far  []int32 // tails, by head
	ends []int   // of each node's part of far
	near []edge  // from earlier nodes of the piece, by head, counted from its start
	dead []int32 // nodes that no edge leaves, counted likewise

	total, changed, stranded float64 // in the last pass
}

// inflow also gives the nodes their first ranks.
func (w *walk) inflow(from, to int) inflow {
	f, edges := inflow{from: from, ends: make([]int, to-from)}, 0
	for v := from; v < to; v++ {
		edges += len(w.In(int32(v)))
	}
	f.far = make([]int32, 0, edges)
	for v := from; v < to; v++ {
		for _, u := range w.In(int32(v)) {
			if uint(int(u)-from) < uint(v-from) {
				f.near = append(f.near, edge{u - int32(from), int32(v - from)})
			} else {
				f.far = append(f.far, u)
			}
		}
		if f.ends[v-from] = len(f.far); w.out[v] == 0 {
			f.dead = append(f.dead, int32(v-from))
		}
		w.rank[v], w.share[v], w.passed[v] = 1, w.passedOn(v), w.passedOn(v)
	}
	return f
}

// pull gives the piece new ranks, and returns the scratch space for reuse.
func (f *inflow) pull(w *walk, restart float64, scratch []float64) []float64 {
	nodes := len(f.ends)
	scratch = slices.Grow(scratch[:0], nodes+1+len(f.far))
	fresh, sums := scratch[:nodes], scratch[nodes:nodes+1+len(f.far)]
	sums[0] = 0
	runningSums(sums[1:], f.far, w.share)
	before := 0.0
	for i, end := range f.ends {
		fresh[i], before = restart+sums[end]-before, sums[end]
	}
	rank, change, passed := w.rank[f.from:][:nodes], w.change[f.from:][:nodes], w.passed[f.from:]
	for _, e := range f.near {
		fresh[e.To] += fresh[e.From] * float64(passed[e.From])
	}
	var total, changed, stranded float64
	for i, x := range fresh {
		moved := math.Abs(float64(float32(x) - rank[i]))
		rank[i], change[i], total, changed = float32(x), float32(moved), total+x, changed+moved
	}
	for _, i := range f.dead {
		stranded += fresh[i]
	}
	f.total, f.changed, f.stranded = total, changed, stranded
	return scratch
}

func runningSums(sums []float64, nodes []int32, share []float32) {
	var sum float64
	for i, u := range nodes[:len(sums)] {
		sum += float64(share[u])
		sums[i] = sum
	}
}
