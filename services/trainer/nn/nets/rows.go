package nets

import (
	"errors"
	"fmt"
	"slices"

	"github.com/assay-btc/assay/services/trainer/nn"
	"github.com/assay-btc/assay/services/trainer/nn/kernel"
	"github.com/assay-btc/assay/services/trainer/weights"
)

// The networks here read each row alone.

var mlp = architecture{
	defaults: Settings{Epochs: 100, LearningRate: 0.003, Hidden: []int{128, 64}, Dropout: 0.1, Batch: 192},
	widths:   stackWidths,
	layout:   stackLayout,
	forward: func(p pass, x *nn.Value) (output, embedding *nn.Value) {
		h, i := p.dense(x, 0, layer(0), kernel.ReLU), 1
		for ; p.Weight(layer(i+1)+".weight") != nil; i++ {
			h = p.dense(h, p.dropout, layer(i), kernel.ReLU)
		}
		return p.dense(h, p.dropout, layer(i), kernel.Identity), h
	},
}

var autoencoder = architecture{
	defaults: Settings{Epochs: 50, LearningRate: 0.001, Hidden: []int{100, 50, 50, 100}, Batch: 192},
	widths:   stackWidths,
	layout: func(widths []int) (layout, error) {
		if len(widths) != 6 {
			return nil, errors.New("hidden must list four widths for an autoencoder")
		}
		return stackLayout(widths)
	},
	forward: func(p pass, x *nn.Value) (output, embedding *nn.Value) {
		code := p.dense(p.dense(x, p.dropout, layer(0), kernel.Tanh), 0, layer(1), kernel.ReLU)
		h := p.dense(p.dense(code, 0, layer(2), kernel.Tanh), 0, layer(3), kernel.Tanh)
		return p.dense(h, 0, layer(4), kernel.ReLU), code
	},
}

const cnnWindow = 3

var cnn = architecture{
	defaults: Settings{Epochs: 50, LearningRate: 0.003, Hidden: []int{16, 64}, Dropout: 0.1, Batch: 192},
	// Pooling hides whether the input's width was odd; the layout is the same either way.
	widths: func(w weights.Tensors) []int {
		filters, stack := dimension(w, "conv.bias", 0), stackWidths(w)
		return append([]int{2 * stack[0] / max(filters, 1), filters}, stack[1:]...)
	},
	layout: func(widths []int) (layout, error) {
		if len(widths) < 4 {
			return nil, errors.New("hidden must list a cnn's number of filters, and then at least one width")
		}
		stack, err := stackLayout(append([]int{(widths[0] + 1) / 2 * widths[1]}, widths[2:]...))
		return slices.Concat(dense("conv", widths[1], 1, cnnWindow), stack), err
	},
	forward: func(p pass, x *nn.Value) (output, embedding *nn.Value) {
		return mlp.forward(p, p.Pool(p.dense(p.Windows(x, cnnWindow), 0, "conv", kernel.ReLU), x.Cols))
	},
}

func layer(i int) string { return fmt.Sprint("layers.", i) }

func stackLayout(widths []int) (l layout, err error) {
	if len(widths) < 3 {
		return nil, errors.New("the network has no hidden layer")
	}
	for i, outputs := range widths[1:] {
		l = append(l, dense(layer(i), outputs, widths[i])...)
	}
	return l, nil
}

func stackWidths(w weights.Tensors) []int {
	widths := []int{dimension(w, layer(0)+".weight", 1)}
	for i := 0; len(w.Part(layer(i))) > 0; i++ {
		widths = append(widths, dimension(w, layer(i)+".weight", 0))
	}
	return widths
}
