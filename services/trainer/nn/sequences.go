package nn

import (
	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/nn/kernel"
)

// moves lists the stretches that an operation copies from an operand into its result.
type moves func(move func(to, from, n int))

// copied fills y from some operands, and passes its gradient back the same ways.
func (t *Tape) copied(y *Value, operands []*Value, all ...moves) *Value {
	y.wanted = false
	for i, x := range operands {
		y.wanted = y.wanted || x.wanted
		all[i](func(to, from, n int) { copy(y.Data[to:][:n], x.Data[from:]) })
	}
	t.record(y, func(dy dataset.Matrix) {
		for i, x := range operands {
			dx := t.zeros(len(x.Data))
			all[i](func(to, from, n int) { kernel.Add(dx[from:][:n], dy.Data[to:]) })
			t.give(x, dx)
		}
		t.release(dy.Data)
	})
	return y
}

// Steps reads each row as steps of a width, and takes some of them from the
// first on. It gives a row for each: step 0 of every sequence, then step 1.
func (t *Tape) Steps(x *Value, width, first, steps int) *Value {
	return t.copied(t.result(steps*x.Rows, width), []*Value{x}, func(move func(to, from, n int)) {
		for step := range steps {
			for s := range x.Rows {
				move((step*x.Rows+s)*width, s*x.Cols+(first+step)*width, width)
			}
		}
	})
}

// Last gives each sequence the state in which each direction of an LSTM ended.
func (t *Tape) Last(x *Value, steps int) *Value {
	batch, units := x.Rows/steps, x.Cols/2
	return t.copied(t.result(batch, x.Cols), []*Value{x}, func(move func(to, from, n int)) {
		for s := range batch {
			move(s*x.Cols, (x.Rows-batch+s)*x.Cols, units)
			move(s*x.Cols+units, s*x.Cols+units, units)
		}
	})
}

// Beside copies values of as many rows side by side.
func (t *Tape) Beside(parts ...*Value) *Value {
	cols, all := 0, make([]moves, len(parts))
	for i, x := range parts {
		first := cols
		cols += x.Cols
		all[i] = func(move func(to, from, n int)) {
			for row := range x.Rows {
				move(row*cols+first, row*x.Cols, x.Cols)
			}
		}
	}
	return t.copied(t.result(parts[0].Rows, cols), parts, all...)
}
