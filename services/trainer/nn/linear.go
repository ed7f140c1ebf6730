package nn

import (
	"fmt"

	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/nn/kernel"
)

// Finish is how an operation ends: it adds a bias, if there is one, and applies an activation.
type Finish struct {
	Bias       *Value
	Activation kernel.Activation
}

// start sets a block's rows to the bias.
func (f Finish) start(y []float32) {
	if f.Bias == nil {
		clear(y)
		return
	}
	for n := copy(y, f.Bias.Data); n < len(y); n *= 2 {
		copy(y[n:], y[:n])
	}
}

// back turns a block of y's gradient into that before the activation, and adds
// the bias's gradient to the worker's first sum.
func (f Finish) back(w *worker, dy, y dataset.Matrix, from, to int) {
	d := block(dy, from, to)
	if f.Activation != kernel.Identity {
		f.Activation.Back(d, block(y, from, to))
	}
	if f.Bias != nil {
		ones := fill(w.scratch(to-from), 1)
		kernel.Product(w.sums[0], ones, d, 1, to-from, dy.Cols)
	}
}

func block(m dataset.Matrix, from, to int) []float32 { return m.Data[from*m.Cols : to*m.Cols] }

func fill(x []float32, v float32) []float32 {
	for i := range x {
		x[i] = v
	}
	return x
}

// Linear is dropout(x)·weightᵀ, finished. The dropped x is never stored.
func (t *Tape) Linear(x *Value, dropout float32, weight *Value, f Finish) *Value {
	in, out := weight.Cols, weight.Rows
	if x.Cols != in {
		panic(fmt.Sprintf("nn: %d columns for a layer of %d inputs", x.Cols, in))
	}
	y, mask, transposed := t.result(x.Rows, out), t.mask(dropout), t.take(in*out)
	kernel.Transpose(transposed, weight.Data, out, in)
	input := func(w *worker, from, to int) []float32 {
		if mask.Rate == 0 {
			return block(x.Matrix, from, to)
		}
		dropped := w.scratch((to - from) * in)
		mask.Apply(dropped, block(x.Matrix, from, to), from*in)
		return dropped
	}
	t.each(x.Rows, func(w *worker, from, to int) {
		rows := block(y.Matrix, from, to)
		f.start(rows)
		kernel.Product(rows, input(w, from, to), transposed, to-from, in, out)
		f.Activation.Apply(rows)
	})
	t.release(transposed)
	t.record(y, func(dy dataset.Matrix) {
		fresh := x.wanted && x.Gradient == nil
		if fresh {
			x.Gradient = t.take(x.Rows * in)
		}
		sums := t.each(x.Rows, func(w *worker, from, to int) {
			f.back(w, dy, y.Matrix, from, to)
			d := block(dy, from, to)
			if weight.wanted {
				kernel.TransposedProduct(w.sums[1], d, input(w, from, to), out, to-from, in)
			}
			if !x.wanted {
				return
			}
			dx := x.Gradient[from*in : to*in]
			if !fresh {
				dx = w.scratch(len(dx))
			}
			clear(dx)
			kernel.Product(dx, d, weight.Data, to-from, out, in)
			if mask.Rate > 0 {
				mask.Apply(dx, dx, from*in)
			}
			if !fresh {
				kernel.Add(x.Gradient[from*in:to*in], dx)
			}
		}, out, out*in)
		t.give(f.Bias, sums[0])
		t.give(weight, sums[1])
		t.release(dy.Data)
	})
	return y
}

// Dropout overwrites x, which must be a result with no activation.
func (t *Tape) Dropout(x *Value, rate float32) *Value {
	mask := t.mask(rate)
	if mask.Rate == 0 {
		return x
	}
	apply := func(m dataset.Matrix) {
		t.each(m.Rows, func(_ *worker, from, to int) { mask.Apply(block(m, from, to), block(m, from, to), from*m.Cols) })
	}
	y := t.successor(x)
	apply(y.Matrix)
	t.record(y, func(dy dataset.Matrix) {
		apply(dy)
		t.give(x, dy.Data)
	})
	return y
}

// Add is a + b.
func (t *Tape) Add(a, b *Value) *Value {
	y := t.result(a.Rows, a.Cols)
	copy(y.Data, a.Data)
	kernel.Add(y.Data, b.Data)
	t.record(y, func(dy dataset.Matrix) {
		t.give(a, t.clone(dy.Data))
		t.give(b, dy.Data)
	})
	return y
}

func (t *Tape) clone(data []float32) []float32 { return append(t.take(len(data))[:0], data...) }
