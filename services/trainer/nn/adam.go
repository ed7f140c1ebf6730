package nn

import (
	"math"

	"github.com/assay-btc/assay/services/trainer/nn/kernel"
	"github.com/assay-btc/assay/services/trainer/weights"
)

// Adam is PyTorch's optimiser of that name, with its default betas and epsilon.
type Adam struct {
	Rate, Decay float64
	// Steps and the moments are its state.
	Steps         int
	First, Second weights.Tensors
}

// NewAdam starts one for a network's weights.
func NewAdam(w weights.Tensors, rate, decay float64) *Adam {
	a := &Adam{Rate: rate, Decay: decay, First: weights.Tensors{}, Second: weights.Tensors{}}
	for name, tensor := range w {
		a.First[name] = weights.Floats(make([]float32, len(tensor.F32)))
		a.Second[name] = weights.Floats(make([]float32, len(tensor.F32)))
	}
	return a
}

// Step moves the weights that the tape has gradients for.
func (a *Adam) Step(t *Tape) {
	a.Steps++
	root := math.Sqrt(1 - math.Pow(kernel.Beta2, float64(a.Steps)))
	rate := a.Rate * root / (1 - math.Pow(kernel.Beta1, float64(a.Steps)))
	for name, v := range t.used {
		if v.Gradient != nil {
			kernel.Adam(v.Data, v.Gradient, a.First[name].F32, a.Second[name].F32, float32(rate), float32(a.Decay), float32(1e-8*root))
		}
	}
}
