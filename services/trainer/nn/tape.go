// Package nn is the training core that every network shares.
//
// A network is a function that calls a Tape's operations. Each operation notes
// how to pass its gradient back, and does as much as it can to a block of rows
// while that is in the cache. No result depends on the number of threads.
package nn

import (
	"math/rand/v2"
	"slices"

	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/nn/kernel"
	"github.com/assay-btc/assay/services/trainer/weights"
)

// Mode is what a pass is for.
type Mode int

const (
	// Inferring only reads the weights.
	Inferring Mode = iota
	// Explaining is Inferring with the gradients of the inputs.
	Explaining
	// Training applies dropout, updates running statistics and finds the weights' gradients.
	Training
)

// Value is a matrix in a pass.
type Value struct {
	dataset.Matrix
	// Gradient is nil until Backward reaches the value. Only inputs and weights keep theirs.
	Gradient []float32
	wanted   bool // its gradient is
}

// Tape runs one pass at a time, and reuses its buffers for the next.
type Tape struct {
	weights weights.Tensors
	mode    Mode
	threads int
	random  rand.PCG
	used    map[string]*Value
	back    []func()
	buffers
	workers []worker
}

// NewTape makes a tape for a network with these weights.
func NewTape(w weights.Tensors, mode Mode, threads int) *Tape {
	return &Tape{weights: w, mode: mode, threads: threads, used: map[string]*Value{}, workers: make([]worker, threads)}
}

// Begin starts a pass, whose dropout depends only on the two numbers. It ends
// the life of the last pass's values.
func (t *Tape) Begin(seed, step uint64) {
	t.random.Seed(seed, step)
	t.back = nil
	clear(t.used)
	t.recycle()
}

// Input wraps a matrix, which is only read.
func (t *Tape) Input(x dataset.Matrix) *Value { return &Value{Matrix: x, wanted: t.mode == Explaining} }

// Weight is a tensor as a matrix that keeps its first dimension, or nil if there is none of that name.
func (t *Tape) Weight(name string) *Value {
	if w, ok := t.weights[name]; ok && t.used[name] == nil {
		m := dataset.Matrix{Rows: w.Shape[0], Cols: len(w.F32) / w.Shape[0], Data: w.F32}
		t.used[name] = &Value{Matrix: m, wanted: t.mode == Training}
	}
	return t.used[name]
}

// Backward finds the gradients of the pass's loss. A caller may set a result's Gradient instead of a loss.
func (t *Tape) Backward() {
	for _, step := range slices.Backward(t.back) {
		step()
	}
	t.back = nil
}

// result makes an operation's value, with undefined contents.
func (t *Tape) result(rows, cols int) *Value {
	return &Value{Matrix: dataset.Matrix{Rows: rows, Cols: cols, Data: t.take(rows * cols)}, wanted: t.mode != Inferring}
}

// record notes how y passes its gradient back. The step owns that buffer, and
// must give it on or release it.
func (t *Tape) record(y *Value, step func(dy dataset.Matrix)) {
	if t.mode == Inferring {
		return
	}
	t.back = append(t.back, func() {
		if dy := y.Gradient; dy != nil {
			y.Gradient = nil
			step(dataset.Matrix{Rows: y.Rows, Cols: y.Cols, Data: dy})
		}
		t.release(y.Data)
	})
}

// give hands a buffer over as part of a value's gradient.
func (t *Tape) give(v *Value, gradient []float32) {
	switch {
	case v == nil || !v.wanted:
	case v.Gradient == nil:
		v.Gradient = gradient
		return
	default:
		t.each(v.Rows, func(_ *worker, from, to int) {
			kernel.Add(v.Gradient[from*v.Cols:to*v.Cols], gradient[from*v.Cols:to*v.Cols])
		})
	}
	t.release(gradient)
}

// successor is a result that takes over x's buffer, for an operation that works in place.
func (t *Tape) successor(x *Value) *Value {
	y := &Value{Matrix: x.Matrix, wanted: t.mode != Inferring}
	x.Data = nil
	return y
}

// Drop frees a result that no later operation reads, nor any gradient.
func (t *Tape) Drop(v *Value) { t.release(t.successor(v).Data) }

// mask draws the next dropout mask. Its Rate is 0 if there is nothing to drop.
func (t *Tape) mask(rate float32) kernel.Mask {
	if t.mode != Training {
		return kernel.Mask{}
	}
	return kernel.Mask{Key: t.random.Uint64(), Rate: rate}
}
