package nn

import "github.com/assay-btc/assay/services/trainer/dataset"

// Windows reads each row as a signal, and gives a row for each of its places:
// the values around it, with zeros past the ends. Linear then convolves it.
func (t *Tape) Windows(x *Value, width int) *Value {
	y := t.result(x.Rows*x.Cols, width)
	y.wanted = x.wanted
	pairs := func(visit func(inWindows, inSignals int)) {
		t.each(x.Rows, func(_ *worker, from, to int) {
			for i := from; i < to; i++ {
				for k := range width {
					shift := k - width/2
					for j := max(0, -shift); j < min(x.Cols, x.Cols-shift); j++ {
						visit((i*x.Cols+j)*width+k, i*x.Cols+j+shift)
					}
				}
			}
		})
	}
	clear(y.Data)
	pairs(func(w, s int) { y.Data[w] = x.Data[s] })
	t.record(y, func(dy dataset.Matrix) {
		dx := t.zeros(len(x.Data))
		pairs(func(w, s int) { dx[s] += dy.Data[w] })
		t.give(x, dx)
		t.release(dy.Data)
	})
	return y
}

// Pool takes signals of a length, with a row for each place and a column for
// each channel, and keeps the greater of each two places, and an odd last one.
// It gives a row for each signal, one channel after another.
func (t *Tape) Pool(x *Value, length int) *Value {
	channels, half := x.Cols, (length+1)/2
	y := t.result(x.Rows/length, channels*half)
	pairs := func(visit func(pooled, first, second int)) {
		t.each(y.Rows, func(_ *worker, from, to int) {
			for i := from; i < to; i++ {
				for j := range half {
					visit(i*y.Cols+j, i*length+2*j, i*length+min(2*j+1, length-1))
				}
			}
		})
	}
	pairs(func(pooled, first, second int) {
		other := x.Row(second)
		for c, v := range x.Row(first) {
			y.Data[pooled+c*half] = max(v, other[c])
		}
	})
	t.record(y, func(dy dataset.Matrix) {
		dx := t.zeros(len(x.Data))
		pairs(func(pooled, first, second int) {
			other := x.Row(second)
			for c, v := range x.Row(first) {
				winner := first
				if other[c] > v {
					winner = second
				}
				dx[winner*channels+c] = dy.Data[pooled+c*half]
			}
		})
		t.give(x, dx)
		t.release(dy.Data)
	})
	return y
}
