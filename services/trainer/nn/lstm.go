package nn

import (
	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/nn/kernel"
)

// Direction is the weights of one way through an LSTM layer, laid out as in PyTorch.
type Direction struct{ Input, Hidden, InputBias, HiddenBias *Value }

const (
	// bandRows is how many sequences a thread takes through all the steps.
	bandRows = 48
	// sumRows is how many rows add to a weight's gradient at a time.
	sumRows = 192
	// gatePadding keeps rows of gates from falling on the same lines of the cache.
	gatePadding = 16
)

// recurrence is a Direction in one pass.
type recurrence struct {
	Direction
	steps, batch, units int
	reversed            bool
	// gates and cells have a row for each of the layer's, or when inferring for each sequence.
	x, y, gates, cells kernel.View
	keeps              bool
}

// row is where a sequence stands after n steps in this direction.
func (r *recurrence) row(n, sequence int) int {
	if r.reversed {
		n = r.steps - 1 - n
	}
	return n*r.batch + sequence
}

// state is row for the gates and the cells.
func (r *recurrence) state(n, sequence int) int {
	if r.keeps {
		return r.row(n, sequence)
	}
	return sequence
}

// before is the cell that step n starts from.
func (r *recurrence) before(n, sequence int, zeros []float32) []float32 {
	if n == 0 {
		return zeros
	}
	return r.cells.At(r.state(n-1, sequence), r.units)
}

// LSTM is a bidirectional layer. Its input is as Steps gives it. Each row of
// its result has the forward hidden state, and then the reverse one.
func (t *Tape) LSTM(x *Value, steps int, directions [2]Direction) *Value {
	units, batch := directions[0].Hidden.Cols, x.Rows/steps
	y, zeros := t.result(x.Rows, 2*units), t.zeros(units)
	var both [2]*recurrence
	var biases [2][]float32
	var memory [2][2][]float32
	for d, w := range directions {
		r := &recurrence{Direction: w, steps: steps, batch: batch, units: units, reversed: d == 1, keeps: t.mode != Inferring}
		states := batch
		if r.keeps {
			states = x.Rows
		}
		r.x, r.y = rowsOf(x.Matrix), rowsOf(y.Matrix).From(0, min(d*units, len(y.Data)))
		r.gates, r.cells = kernel.Rows(t.take(states*(4*units+gatePadding)), 4*units+gatePadding), kernel.Rows(t.take(states*units), units)
		both[d], biases[d], memory[d] = r, t.clone(w.InputBias.Data), [2][]float32{t.take(len(w.Input.Data)), t.take(len(w.Hidden.Data))}
		kernel.Add(biases[d], w.HiddenBias.Data)
	}
	var packed [2][2]kernel.Panels
	t.spread(4, func(_ *worker, i int) {
		w := [2]*Value{directions[i/2].Input, directions[i/2].Hidden}[i%2]
		packed[i/2][i%2] = kernel.Pack(memory[i/2][i%2], rowsOf(w.Matrix).T(), w.Cols, w.Rows)
	})
	t.bands(batch, func(_ *worker, d, from, to int) {
		both[d].forward(packed[d][0], packed[d][1], biases[d], zeros, from, to)
	})
	t.release(memory[0][0], memory[0][1], memory[1][0], memory[1][1])
	free := func() { t.release(both[0].gates.Data, both[0].cells.Data, both[1].gates.Data, both[1].cells.Data) }
	if t.mode == Inferring {
		free()
	}
	t.record(y, func(dy dataset.Matrix) {
		t.throughTime(both, dy, zeros)
		if x.wanted {
			t.give(x, t.inputGradient(both, x.Rows, x.Cols))
		}
		if directions[0].Input.wanted {
			t.weightGradients(both)
		}
		t.release(dy.Data)
		free()
	})
	return y
}

func rowsOf(m dataset.Matrix) kernel.View { return kernel.Rows(m.Data, m.Cols) }

// bands visits each direction of each band of a batch. A sequence's values do not depend on its band.
func (t *Tape) bands(batch int, visit func(w *worker, direction, from, to int)) {
	n := (batch + bandRows - 1) / bandRows
	t.spread(2*n, func(w *worker, i int) { visit(w, i%2, i/2*batch/n, (i/2+1)*batch/n) })
}

func (r *recurrence) forward(input, hidden kernel.Panels, bias, zeros []float32, from, to int) {
	for n := range r.steps {
		gates := r.gates.From(r.state(n, from), 0)
		for i := range to - from {
			copy(gates.At(i, 4*r.units), bias)
		}
		input.Product(gates, r.x.From(r.row(n, from), 0), to-from)
		if n > 0 {
			hidden.Product(gates, r.y.From(r.row(n-1, from), 0), to-from)
		}
		for s := from; s < to; s++ {
			kernel.Cell(gates.At(s-from, 4*r.units), r.before(n, s, zeros), r.cells.At(r.state(n, s), r.units), r.y.At(r.row(n, s), r.units))
		}
	}
}

// pack gives a weight of each direction as panels, and a function that frees them.
func (t *Tape) pack(weights ...*Value) (packed [2]kernel.Panels, free func()) {
	memory := [2][]float32{t.take(len(weights[0].Data)), t.take(len(weights[1].Data))}
	t.spread(2, func(_ *worker, d int) {
		packed[d] = kernel.Pack(memory[d], rowsOf(weights[d].Matrix), weights[d].Rows, weights[d].Cols)
	})
	return packed, func() { t.release(memory[:]...) }
}

// throughTime turns the gates into their gradients. It spoils dy.
func (t *Tape) throughTime(both [2]*recurrence, dy dataset.Matrix, zeros []float32) {
	hidden, free := t.pack(both[0].Hidden, both[1].Hidden)
	defer free()
	t.bands(both[0].batch, func(w *worker, d, from, to int) {
		r := both[d]
		dHidden, dCells := rowsOf(dy).From(0, d*r.units), kernel.Rows(w.scratch((to-from)*r.units), r.units)
		clear(dCells.Data)
		for n := r.steps - 1; n >= 0; n-- {
			for s := from; s < to; s++ {
				row := r.row(n, s)
				kernel.CellBack(r.gates.At(row, 4*r.units), r.before(n, s, zeros), r.cells.At(row, r.units), dHidden.At(row, r.units), dCells.At(s-from, r.units))
			}
			if n > 0 {
				hidden[d].Product(dHidden.From(r.row(n-1, from), 0), r.gates.From(r.row(n, from), 0), to-from)
			}
		}
	})
}

func (t *Tape) inputGradient(both [2]*recurrence, rows, cols int) []float32 {
	input, free := t.pack(both[0].Input, both[1].Input)
	defer free()
	dx := t.take(rows * cols)
	t.each(rows, func(_ *worker, from, to int) {
		clear(dx[from*cols : to*cols])
		for d, r := range both {
			input[d].Product(kernel.Rows(dx[from*cols:], cols), r.gates.From(from, 0), to-from)
		}
	})
	return dx
}

// weightGradients gives each tensor to one thread, which adds its rows in order.
func (t *Tape) weightGradients(both [2]*recurrence) {
	var sums [2][3][]float32
	for d, r := range both {
		sums[d] = [3][]float32{t.take(len(r.Input.Data)), t.take(len(r.Hidden.Data)), t.take(4 * r.units)}
	}
	t.spread(6, func(w *worker, i int) {
		r, sum, rows := both[i%2], sums[i%2][i/2], both[0].steps*both[0].batch
		clear(sum)
		switch earlier := rows - r.batch; {
		case i/2 == 0:
			w.addOuter(sum, r.gates, r.x, rows, r.Input.Cols)
		case i/2 == 1 && earlier > 0:
			w.addOuter(sum, r.gates.From(min(r.row(1, 0), r.row(r.steps-1, 0)), 0), r.y.From(min(r.row(0, 0), r.row(r.steps-2, 0)), 0), earlier, r.units)
		case i/2 == 2:
			for row := range rows {
				kernel.Add(sum, r.gates.At(row, len(sum)))
			}
		}
	})
	for d, r := range both {
		t.give(r.Input, sums[d][0])
		t.give(r.Hidden, sums[d][1])
		t.give(r.InputBias, t.clone(sums[d][2]))
		t.give(r.HiddenBias, sums[d][2])
	}
}

// addOuter adds dᵀ·x to sum, where x has so many rows and columns.
func (w *worker) addOuter(sum []float32, d, x kernel.View, rows, cols int) {
	memory := w.scratch(sumRows * cols)
	for from := 0; from < rows; from += sumRows {
		kernel.Pack(memory, x.From(from, 0), min(sumRows, rows-from), cols).Product(kernel.Rows(sum, cols), d.From(from, 0).T(), len(sum)/cols)
	}
}
