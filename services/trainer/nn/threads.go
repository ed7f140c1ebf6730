package nn

import (
	"github.com/assay-btc/assay/internal/parallel"
	"github.com/assay-btc/assay/services/trainer/nn/kernel"
)

// Rows are cut into blocks that fit the cache, and blocks are dealt into parts.
// The cuts depend on the number of rows alone, and the parts' sums are added in
// order: that is why the number of threads changes no bit.
const (
	blockRows = 96
	maxParts  = 64
)

// worker is one thread's state.
type worker struct {
	sums   [][]float32 // of the part in hand
	memory []float32
	taken  int
}

// scratch gives n undefined values, which last until the end of the block.
func (w *worker) scratch(n int) []float32 {
	if w.taken+n > len(w.memory) {
		w.memory = make([]float32, 2*(w.taken+n))
	}
	w.taken += n
	return w.memory[w.taken-n : w.taken : w.taken]
}

// each visits every block of rows. For each of the sizes it returns the total of
// what the visits add to that entry of their worker's sums.
func (t *Tape) each(rows int, visit func(w *worker, from, to int), sizes ...int) [][]float32 {
	blocks := (rows + blockRows - 1) / blockRows
	parts := max(1, min(blocks, maxParts))
	partial := make([][]float32, len(sizes))
	for i, n := range sizes {
		partial[i] = t.take(parts * n)
	}
	t.spread(parts, func(w *worker, p int) {
		w.sums = w.sums[:0]
		for i, n := range sizes {
			w.sums = append(w.sums, partial[i][p*n:][:n])
			clear(w.sums[i])
		}
		for b := p * blocks / parts; b < (p+1)*blocks/parts; b++ {
			w.taken = 0
			visit(w, b*blockRows, min(rows, (b+1)*blockRows))
		}
	})
	totals := make([][]float32, len(sizes))
	for i, n := range sizes {
		totals[i] = t.zeros(n)
		for p := range parts {
			kernel.Add(totals[i], partial[i][p*n:][:n])
		}
		t.release(partial[i])
	}
	return totals
}

// spread does n pieces of work on the tape's threads.
func (t *Tape) spread(n int, do func(w *worker, i int)) {
	parallel.Spread(t.threads, n, 1, func(thread, i, _ int) {
		w := &t.workers[thread]
		w.taken = 0
		do(w, i)
	})
}
