// Package kernel is the float32 arithmetic of the networks, on one thread.
// Matrices are row-major slices.
//
// Each routine's portable twin stands here, and says what it computes. Where the
// processor has AVX2 and FMA, assembly from tools/kernels does the work instead.
// AVX2 and AVX-512 give the same bits; the twins round differently.
package kernel

// vectors is a processor's routines. It is zero where there are none.
type vectors struct {
	lanes        int
	wide, narrow [tileRows + 1]tile // by their number of rows

	exp, relu, elu, tanh             func(x *float32, n int)
	reluBack, eluBack, tanhBack, add func(x, y *float32, n int)

	dropout             func(dst, src *float32, n int, counter, key uint32, limit int32, scale float32)
	adam                func(w, gradient, mean, square *float32, n int, rate, decay, epsilon float32)
	mixColumns, mixRows func(dst, a, b, p, q, r *float32, rows, cols int)
	sumColumns, sumRows func(sum, dot, a, b *float32, rows, cols int)
	carry, dots         func(values, a, b *float32, to, from *int32, edges, heads, width int)
	cell                func(gates, before, cell, hidden *float32, n int)
	cellBack            func(gates, before, cell, dHidden, dCell *float32, n int)
}

// fast is the best of the processor's routines.
var fast = append(supported(), vectors{})[0]

// whole is how many of n values the routines take, eight at a time.
func whole(n int) int {
	if fast.lanes == 0 {
		return 0
	}
	return n &^ 7
}

// fits says whether the routines take rows of this width.
func fits(rows, cols int) bool { return rows > 0 && cols > 0 && whole(cols) == cols }

// first points to a slice's values, and panics unless there are n of them.
func first[T any](values []T, n int) *T {
	_ = values[n-1]
	return &values[0]
}
