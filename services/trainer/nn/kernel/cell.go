package kernel

import "math"

// Cell is one step of one sequence through an LSTM. The gates are in PyTorch's
// order: input, forget, candidate, output. It activates them in place, and
// writes the new cell and hidden states. The cell may be the one before.
func Cell(gates, before, cell, hidden []float32) {
	n := len(cell)
	if fits(1, n) {
		fast.cell(first(gates, 4*n), first(before, n), &cell[0], first(hidden, n), n)
		return
	}
	for j := range cell {
		i, f, g, o := sigmoid(gates[j]), sigmoid(gates[n+j]), tanh(gates[2*n+j]), sigmoid(gates[3*n+j])
		gates[j], gates[n+j], gates[2*n+j], gates[3*n+j] = i, f, g, o
		cell[j] = i*g + f*before[j]
		hidden[j] = o * tanh(cell[j])
	}
}

// CellBack turns the gates that Cell left into the gradients of those that it
// was given, and the cell's gradient into that of the cell before.
func CellBack(gates, before, cell, dHidden, dCell []float32) {
	n := len(cell)
	if fits(1, n) {
		fast.cellBack(first(gates, 4*n), first(before, n), &cell[0], first(dHidden, n), first(dCell, n), n)
		return
	}
	for j := range cell {
		i, f, g, o, squashed := gates[j], gates[n+j], gates[2*n+j], gates[3*n+j], tanh(cell[j])
		dc := dCell[j] + dHidden[j]*o*(1-squashed*squashed)
		gates[j], gates[n+j], gates[2*n+j] = flush(dc*g*(i-i*i)), flush(dc*before[j]*(f-f*f)), flush(dc*i*(1-g*g))
		gates[3*n+j], dCell[j] = flush(dHidden[j]*squashed*(o-o*o)), flush(dc*f)
	}
}

func sigmoid(v float32) float32 { return 1 / (1 + exp(-v)) }

func tanh(v float32) float32 { return float32(math.Tanh(float64(v))) }

// flush ends a gradient that is fading, before it becomes a slow subnormal number.
func flush(v float32) float32 {
	const negligible = 1e-16
	if -negligible < v && v < negligible {
		return 0
	}
	return v
}
