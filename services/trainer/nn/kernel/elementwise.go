package kernel

import "math"

// Activation is a function of one value, whose slope can be told from its result.
type Activation int

// The activations.
const (
	Identity Activation = iota
	ReLU
	ELU
	Tanh
)

// Apply changes x in place.
func (a Activation) Apply(x []float32) {
	switch a {
	case ReLU:
		unary(x, fast.relu, func(v float32) float32 { return max(v, 0) })
	case ELU:
		unary(x, fast.elu, func(v float32) float32 { return max(v, 0) + (exp(min(v, 0)) - 1) })
	case Tanh:
		unary(x, fast.tanh, tanh)
	}
}

// Back multiplies a gradient by the slope at the results y.
func (a Activation) Back(gradient, y []float32) {
	switch a {
	case ReLU:
		binary(gradient, y, fast.reluBack, func(d, y float32) float32 {
			if y > 0 {
				return d
			}
			return 0
		})
	case ELU:
		binary(gradient, y, fast.eluBack, func(d, y float32) float32 { return d + d*min(y, 0) })
	case Tanh:
		binary(gradient, y, fast.tanhBack, func(d, y float32) float32 { return d - d*y*y })
	}
}

// Exp raises e to each value, taken as within ±60 so that products of the
// results neither overflow nor become slow subnormal numbers.
func Exp(x []float32) { unary(x, fast.exp, exp) }

func exp(v float32) float32 { return float32(math.Exp(float64(max(-60, min(v, 60))))) }

// Add adds y to x.
func Add(x, y []float32) { binary(x, y, fast.add, func(x, y float32) float32 { return x + y }) }

func unary(x []float32, routine func(*float32, int), twin func(float32) float32) {
	n := whole(len(x))
	if n > 0 {
		routine(&x[0], n)
	}
	for i := n; i < len(x); i++ {
		x[i] = twin(x[i])
	}
}

func binary(x, y []float32, routine func(x, y *float32, n int), twin func(x, y float32) float32) {
	n := whole(len(x))
	if n > 0 {
		routine(&x[0], first(y, n), n)
	}
	for i := n; i < len(x); i++ {
		x[i] = twin(x[i], y[i])
	}
}

// Mask drops a share of a matrix's values and scales up the rest. It is a hash
// of each value's place, so it takes no memory and any thread can apply any part.
type Mask struct {
	Key  uint64
	Rate float32 // below 1
}

// Apply masks src, which starts at an offset in its matrix, into dst.
func (m Mask) Apply(dst, src []float32, offset int) {
	counter, key := uint32(m.Key)+uint32(offset), uint32(m.Key>>32)
	limit, scale := int32(float64(m.Rate)*(1<<32)-(1<<31)), 1/(1-m.Rate)
	n := whole(len(src))
	if n > 0 {
		fast.dropout(first(dst, n), &src[0], n, counter, key, limit, scale)
	}
	for i := n; i < len(src); i++ {
		h := (counter+uint32(i))*0x9e3779b1 ^ key
		h = (h ^ h>>15) * 0x85ebca6b
		h = (h ^ h>>15) * 0xc2b2ae35
		if dst[i] = src[i] * scale; int32(h) <= limit {
			dst[i] = 0
		}
	}
}
