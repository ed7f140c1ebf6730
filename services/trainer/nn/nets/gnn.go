package nets

import (
	"errors"
	"fmt"

	"github.com/assay-btc/assay/services/trainer/nn"
	"github.com/assay-btc/assay/services/trainer/nn/kernel"
	"github.com/assay-btc/assay/services/trainer/weights"
)

// Depth is how many hops away a node can sway a graph network's answer.
const Depth = 3

var gcn = architecture{
	defaults: Settings{Epochs: 200, LearningRate: 0.01, Hidden: []int{32, 64}, Dropout: 0.5},
	graph:    true,
	widths:   gnnWidths,
	layout: func(widths []int) (layout, error) {
		l, err := gnnLayout(widths)
		for i := 1; err == nil && i < Depth; i++ {
			norm := fmt.Sprint("norm", i)
			l = append(l, constant(norm+".running_mean", widths[i], 0), constant(norm+".running_var", widths[i], 1))
		}
		return l, err
	},
	forward: func(p pass, x *nn.Value) (output, embedding *nn.Value) {
		h := p.Convolve(p.project(x, 0, "conv1"), p.edges, p.finish("conv1", kernel.ReLU))
		h = p.Dropout(p.BatchNorm(h, "norm1"), p.dropout)
		// The sum over neighbours commutes with the weight, so it goes on the narrower side.
		h = p.Linear(p.Convolve(h, p.edges, nn.Finish{}), 0, p.Weight("conv2.lin.weight"), p.finish("conv2", kernel.ReLU))
		h = p.BatchNorm(h, "norm2")
		output = p.Convolve(p.project(h, 0, "conv3"), p.edges, p.finish("conv3", kernel.Identity))
		return p.Add(output, p.dense(x, 0, "residual", kernel.Identity)), h
	},
}

var gatHeads = [Depth]int{8, 4, 1}

var gat = architecture{
	defaults: Settings{Epochs: 200, LearningRate: 0.01, Hidden: []int{64, 64}, Dropout: 0.6},
	graph:    true,
	widths:   gnnWidths,
	layout: func(widths []int) (layout, error) {
		l, err := gnnLayout(widths)
		if err != nil {
			return nil, err
		}
		for i, heads := range gatHeads {
			conv, width := fmt.Sprint("conv", i+1), widths[i+1]
			if width%heads != 0 {
				return nil, fmt.Errorf("a gat's hidden layer %d has %d heads, which cannot share a width of %d", i+1, heads, width)
			}
			l = append(l, glorot(conv+".att_src", 1, heads, width/heads), glorot(conv+".att_dst", 1, heads, width/heads))
		}
		return l, nil
	},
	forward: func(p pass, x *nn.Value) (output, embedding *nn.Value) {
		attend := func(h *nn.Value, name string, dropout float32, a kernel.Activation) *nn.Value {
			return p.Attend(p.project(h, dropout, name), p.edges, name, dropout, p.finish(name, a))
		}
		h := p.LayerNorm(attend(x, "conv1", p.dropout, kernel.ELU), "norm1")
		h = p.LayerNorm(attend(h, "conv2", p.dropout, kernel.ELU), "norm2")
		return p.Add(attend(h, "conv3", 0, kernel.Identity), p.dense(x, 0, "residual", kernel.Identity)), h
	},
}

// project applies a graph layer's weight, after dropout.
func (p pass) project(x *nn.Value, dropout float32, name string) *nn.Value {
	return p.Linear(x, dropout, p.Weight(name+".lin.weight"), nn.Finish{})
}

func gnnLayout(widths []int) (layout, error) {
	if len(widths) != Depth+1 {
		return nil, errors.New("hidden must list two widths for a graph network")
	}
	l := dense("residual", widths[Depth], widths[0])
	for i := 1; i <= Depth; i++ {
		conv, norm := fmt.Sprint("conv", i), fmt.Sprint("norm", i)
		l = append(l, glorot(conv+".lin.weight", widths[i], widths[i-1]), constant(conv+".bias", widths[i], 0))
		if i < Depth {
			l = append(l, constant(norm+".weight", widths[i], 1), constant(norm+".bias", widths[i], 0))
		}
	}
	return l, nil
}

func gnnWidths(w weights.Tensors) []int {
	return []int{dimension(w, "residual.weight", 1), dimension(w, "conv1.bias", 0), dimension(w, "conv2.bias", 0), dimension(w, "conv3.bias", 0)}
}
