package nets

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/assay-btc/assay/services/trainer/nn"
	"github.com/assay-btc/assay/services/trainer/nn/kernel"
	"github.com/assay-btc/assay/services/trainer/weights"
)

// architecture is all that sets one kind of network apart.
type architecture struct {
	defaults Settings
	graph    bool
	// atOnce, if not 0, replaces inferRows.
	atOnce int
	// check, if not nil, refuses valid settings that do not suit the kind.
	check func(Settings) error
	// layout lists the tensors for some widths: the input's, the hidden ones and the output's.
	layout func(widths []int) (layout, error)
	// widths reads them back from the tensors.
	widths  func(w weights.Tensors) []int
	forward func(p pass, x *nn.Value) (output, embedding *nn.Value)
}

var architectures = map[string]architecture{GCN: gcn, GAT: gat, MLP: mlp, CNN: cnn, Autoencoder: autoencoder, LSTMTC: lstmTC}

func find(kind string) (architecture, error) {
	a, ok := architectures[kind]
	if !ok {
		return a, fmt.Errorf("there is no network of kind %q", kind)
	}
	return a, nil
}

// pass is what a forward function works with.
type pass struct {
	*nn.Tape
	edges   *nn.Adjacency
	dropout float32
}

// dense applies the layer of a name, after dropout.
func (p pass) dense(x *nn.Value, dropout float32, name string, a kernel.Activation) *nn.Value {
	return p.Linear(x, dropout, p.Weight(name+".weight"), p.finish(name, a))
}

func (p pass) finish(name string, a kernel.Activation) nn.Finish {
	return nn.Finish{Bias: p.Weight(name + ".bias"), Activation: a}
}

type layout []tensor

// tensor starts with values drawn evenly within spread of centre, as in PyTorch.
type tensor struct {
	name           string
	shape          []int
	centre, spread float64
}

func constant(name string, n int, value float64) tensor { return tensor{name, []int{n}, value, 0} }

func glorot(name string, shape ...int) tensor {
	return tensor{name, shape, 0, math.Sqrt(6 / float64(shape[len(shape)-2]+shape[len(shape)-1]))}
}

// dense is a layer's weight, whose shape starts with its outputs, and its bias.
func dense(name string, shape ...int) layout {
	spread := 1 / math.Sqrt(float64(size(shape[1:])))
	return layout{{name + ".weight", shape, 0, spread}, {name + ".bias", shape[:1], 0, spread}}
}

func size(shape []int) int {
	n := 1
	for _, d := range shape {
		n *= d
	}
	return n
}

func (l layout) draw(seed uint64) weights.Tensors {
	w, random := weights.Tensors{}, rand.New(rand.NewPCG(seed, math.MaxUint64))
	for _, t := range l {
		values := make([]float32, size(t.shape))
		for i := range values {
			values[i] = float32(t.centre + t.spread*(2*random.Float64()-1))
		}
		w[t.name] = weights.Floats(values, t.shape...)
	}
	return w
}

// dimension is one of a tensor's, or 0 if it has none.
func dimension(w weights.Tensors, name string, axis int) int {
	if shape := w[name].Shape; axis < len(shape) {
		return shape[axis]
	}
	return 0
}
