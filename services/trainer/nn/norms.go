package nn

import (
	"math"

	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/nn/kernel"
)

// PyTorch's defaults.
const (
	normEpsilon  = 1e-5
	normMomentum = 0.1
)

// InverseDeviation is what a norm multiplies centred values by.
func InverseDeviation(variance float32) float32 {
	return float32(1 / math.Sqrt(float64(variance+normEpsilon)))
}

// BatchNorm standardises each column: by the rows' own statistics in training,
// and otherwise by the running ones under the name.
func (t *Tape) BatchNorm(x *Value, name string) *Value {
	gain, bias := t.Weight(name+".weight"), t.Weight(name+".bias")
	mean, variance := t.weights[name+".running_mean"].F32, t.weights[name+".running_var"].F32
	cols, n := x.Cols, float32(x.Rows)
	zero, one, minusMean := t.zeros(cols), fill(t.take(cols), 1), t.take(cols)
	centred := func(w *worker, from, to int) []float32 {
		rows, c := block(x.Matrix, from, to), w.scratch((to-from)*cols)
		kernel.MixColumns(c, rows, rows, one, zero, minusMean)
		return c
	}
	if t.mode == Training {
		// The first rows' mean is near enough to the true one for the squares not to cancel.
		clear(minusMean)
		head := min(x.Rows, blockRows)
		kernel.Product(minusMean, fill(t.take(head), -1/float32(head)), x.Data, 1, head, cols)
		sums := t.each(x.Rows, func(w *worker, from, to int) {
			c := centred(w, from, to)
			kernel.SumColumns(w.sums[0], w.sums[1], c, c)
		}, cols, cols)
		for j := range cols {
			offset := sums[0][j] / n
			sums[0][j], sums[1][j] = offset-minusMean[j], max(0, sums[1][j]/n-offset*offset)
			mean[j] += normMomentum * (sums[0][j] - mean[j])
			variance[j] += normMomentum * (sums[1][j]*n/max(n-1, 1) - variance[j])
		}
		mean, variance = sums[0], sums[1]
	}
	scale, shift := t.take(cols), t.take(cols)
	for j := range cols {
		scale[j], minusMean[j] = gain.Data[j]*InverseDeviation(variance[j]), -mean[j]
		shift[j] = bias.Data[j] - mean[j]*scale[j]
	}
	y := t.result(x.Rows, cols)
	t.each(x.Rows, func(_ *worker, from, to int) {
		rows := block(x.Matrix, from, to)
		kernel.MixColumns(block(y.Matrix, from, to), rows, rows, scale, zero, shift)
	})
	t.record(y, func(dy dataset.Matrix) {
		sums := t.each(x.Rows, func(w *worker, from, to int) {
			kernel.SumColumns(w.sums[0], w.sums[1], block(dy, from, to), centred(w, from, to))
		}, cols, cols)
		dBias, dGain, slope, level := sums[0], sums[1], t.zeros(cols), t.zeros(cols)
		for j := range cols {
			inverse := InverseDeviation(variance[j])
			if dGain[j] *= inverse; t.mode == Training {
				slope[j] = -scale[j] * inverse * dGain[j] / n
				level[j] = -scale[j]*dBias[j]/n - slope[j]*mean[j]
			}
		}
		t.each(x.Rows, func(_ *worker, from, to int) {
			d := block(dy, from, to)
			kernel.MixColumns(d, d, block(x.Matrix, from, to), scale, slope, level)
		})
		t.give(bias, dBias)
		t.give(gain, dGain)
		t.give(x, dy.Data)
	})
	return y
}

// LayerNorm standardises each row.
func (t *Tape) LayerNorm(x *Value, name string) *Value {
	gain, bias := t.Weight(name+".weight"), t.Weight(name+".bias")
	cols, n := x.Cols, float32(x.Cols)
	zero := t.zeros(max(cols, blockRows))
	standard := func(w *worker, from, to int) (z, inverse []float32) {
		rows, m := block(x.Matrix, from, to), to-from
		z, inverse, sum := w.scratch(m*cols), w.scratch(m), w.scratch(m)
		kernel.SumRows(sum, inverse, rows, rows)
		for i := range sum {
			sum[i] /= -n
		}
		kernel.MixRows(z, rows, rows, fill(inverse, 1), zero, sum)
		kernel.SumRows(sum, inverse, z, z)
		for i, squares := range inverse {
			inverse[i] = InverseDeviation(squares / n)
		}
		kernel.MixRows(z, z, z, inverse, zero, zero)
		return z, inverse
	}
	y := t.result(x.Rows, cols)
	t.each(x.Rows, func(w *worker, from, to int) {
		z, _ := standard(w, from, to)
		kernel.MixColumns(block(y.Matrix, from, to), z, z, gain.Data, zero, bias.Data)
	})
	t.record(y, func(dy dataset.Matrix) {
		sums := t.each(x.Rows, func(w *worker, from, to int) {
			z, inverse := standard(w, from, to)
			d, level, slope := block(dy, from, to), w.scratch(to-from), w.scratch(to-from)
			kernel.SumColumns(w.sums[0], w.sums[1], d, z)
			kernel.MixColumns(d, d, d, gain.Data, zero, zero)
			kernel.SumRows(level, slope, d, z)
			for i, v := range inverse {
				level[i] *= -v / n
				slope[i] *= -v / n
			}
			kernel.MixRows(d, d, z, inverse, slope, level)
		}, cols, cols)
		t.give(bias, sums[0])
		t.give(gain, sums[1])
		t.give(x, dy.Data)
	})
	return y
}
