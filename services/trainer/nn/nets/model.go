// Package nets is Assay's networks: GCN, GAT, MLP, 1-D CNN, autoencoder and LSTM-TC.
// Their tensors are named and laid out as in PyTorch Geometric; see docs/methods/learners.md.
package nets

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"

	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/nn"
	"github.com/assay-btc/assay/services/trainer/weights"
)

// Model is a fitted network. It is safe for concurrent use, and panics on rows of another width than it was fitted to.
type Model struct {
	kind    string
	weights weights.Tensors
}

// Load undoes Tensors.
func Load(kind string, t weights.Tensors) (*Model, error) {
	a, err := find(kind)
	if err != nil {
		return nil, err
	}
	l, err := a.layout(a.widths(t))
	if err != nil {
		return nil, fmt.Errorf("the tensors are not those of a %s: %w", kind, err)
	}
	m := &Model{kind, weights.Tensors{}}
	for _, want := range l {
		got, n := t[want.name], size(want.shape)
		if n <= 0 || len(got.F32) != n || !slices.Equal(got.Shape, want.shape) || !dataset.Finite(got.F32...) {
			return nil, fmt.Errorf("the %s's tensor %s is missing or damaged", kind, want.name)
		}
		m.weights[want.name] = got
	}
	return m, nil
}

// Kind is what the model was trained or loaded as.
func (m *Model) Kind() string { return m.kind }

// Tensors shares the model's memory.
func (m *Model) Tensors() weights.Tensors { return m.weights }

// Predict gives each row's probability of each class. An autoencoder gives the rows as it rebuilds them.
func (m *Model) Predict(x dataset.Matrix, g dataset.Graph) dataset.Matrix {
	return m.infer(x, g, func(output, _ *nn.Value) *nn.Value {
		for i := 0; m.kind != Autoencoder && i < output.Rows; i++ {
			nn.Softmax(output.Row(i), output.Row(i))
		}
		return output
	})
}

// Embed gives the last hidden layer, or an autoencoder's code.
func (m *Model) Embed(x dataset.Matrix, g dataset.Graph) dataset.Matrix {
	return m.infer(x, g, func(_, embedding *nn.Value) *nn.Value { return embedding })
}

// Gradient is that of one row's probability of a class, with respect to all of x.
func (m *Model) Gradient(x dataset.Matrix, g dataset.Graph, row, class int) dataset.Matrix {
	p := m.pass(nn.Explaining, x.Rows, g)
	input := p.Input(x)
	logits, _ := architectures[m.kind].forward(p, input)
	d := dataset.NewMatrix(logits.Rows, logits.Cols)
	nn.Softmax(d.Row(row), logits.Row(row))
	chosen := d.Row(row)[class]
	d.Row(row)[class]--
	for c := range d.Cols {
		d.Row(row)[c] *= -chosen
	}
	logits.Gradient = d.Data
	p.Backward()
	return dataset.Matrix{Rows: x.Rows, Cols: x.Cols, Data: input.Gradient}
}

func (m *Model) pass(mode nn.Mode, nodes int, g dataset.Graph) pass {
	p := pass{Tape: nn.NewTape(m.weights, mode, runtime.GOMAXPROCS(0))}
	if architectures[m.kind].graph {
		p.edges = nn.NewAdjacency(nodes, g)
	}
	return p
}

// inferRows bounds the memory of a network that reads each row alone.
const inferRows = 3072

func (m *Model) infer(x dataset.Matrix, g dataset.Graph, choose func(output, embedding *nn.Value) *nn.Value) dataset.Matrix {
	a, p := architectures[m.kind], m.pass(nn.Inferring, x.Rows, g)
	atOnce := cmp.Or(a.atOnce, inferRows)
	if a.graph || x.Rows <= atOnce {
		return choose(a.forward(p, p.Input(x))).Matrix
	}
	var all dataset.Matrix
	for from := 0; from < x.Rows; from += atOnce {
		p.Begin(0, 0)
		some := choose(a.forward(p, p.Input(x.Slice(from, min(x.Rows, from+atOnce)))))
		if from == 0 {
			all = dataset.NewMatrix(x.Rows, some.Cols)
		}
		copy(all.Data[from*all.Cols:], some.Data)
	}
	return all
}
