package gnnshap

import (
	"slices"

	"github.com/assay-btc/assay/services/trainer/nn"
	"github.com/assay-btc/assay/services/trainer/nn/kernel"
	"github.com/assay-btc/assay/services/trainer/nn/nets"
	"github.com/assay-btc/assay/services/trainer/weights"
)

// network is a GCN or a GAT, cut at its sums over neighbours. What lies between
// two sums reads one node alone, so it can run on any mix of nodes and coalitions.
type network struct {
	attends  bool
	classes  int
	enter    stage // from features to the first layer's messages
	residual stage
	layers   [depth]layer
}

type layer struct {
	heads, cols int   // of a message
	score       stage // from messages to each head's score as a source, then as a target; nil in a GCN
	leave       stage // from sums to the next layer's messages, or to logits without the residual
}

// stage maps rows to rows. It may overwrite its input.
type stage func(s *scratch, rows []float32) []float32

func newNetwork(m *nets.Model) *network {
	w := m.Tensors()
	bias := func(name string) []float32 { return w[name+".bias"].F32 }
	project := func(name string, bias []float32) stage { return linear(w[name+".lin.weight"], bias) }
	n := &network{
		attends: m.Kind() == nets.GAT, classes: len(bias("conv3")),
		enter: project("conv1", nil), residual: linear(w["residual.weight"], bias("residual")),
	}
	if !n.attends {
		narrow := len(bias("conv1"))
		n.layers = [depth]layer{
			{1, narrow, nil, chain(shift(bias("conv1")), activate(kernel.ReLU), batchNorm(w, "norm1"))},
			{1, narrow, nil, chain(project("conv2", bias("conv2")), activate(kernel.ReLU), batchNorm(w, "norm2"), project("conv3", nil))},
			{1, n.classes, nil, shift(bias("conv3"))},
		}
		return n
	}
	attending := func(name string, rest ...stage) layer {
		source := w[name+".att_src"]
		return layer{source.Shape[1], len(source.F32), scoring(source, w[name+".att_dst"]), chain(shift(bias(name)), chain(rest...))}
	}
	n.layers = [depth]layer{
		attending("conv1", activate(kernel.ELU), layerNorm(w, "norm1"), project("conv2", nil)),
		attending("conv2", activate(kernel.ELU), layerNorm(w, "norm2"), project("conv3", nil)),
		attending("conv3"),
	}
	return n
}

func chain(stages ...stage) stage {
	return func(s *scratch, rows []float32) []float32 {
		for _, next := range stages {
			rows = next(s, rows)
		}
		return rows
	}
}

func linear(weight weights.Tensor, bias []float32) stage {
	out, in := weight.Shape[0], weight.Shape[1]
	transposed := make([]float32, in*out)
	kernel.Transpose(transposed, weight.F32, out, in)
	return func(s *scratch, rows []float32) []float32 {
		y := s.take(len(rows) / in * out)
		if bias == nil {
			clear(y)
		}
		for n := copy(y, bias); n > 0 && n < len(y); n *= 2 {
			copy(y[n:], y[:n])
		}
		kernel.Product(y, rows, transposed, len(rows)/in, in, out)
		return y
	}
}

func scoring(source, target weights.Tensor) stage {
	heads, width, cols := source.Shape[1], source.Shape[2], len(source.F32)
	diagonal := make([]float32, 2*heads*cols)
	for j := range cols {
		diagonal[j/width*cols+j], diagonal[(heads+j/width)*cols+j] = source.F32[j], target.F32[j]
	}
	return linear(weights.Floats(diagonal, 2*heads, cols), nil)
}

func activate(a kernel.Activation) stage {
	return func(_ *scratch, rows []float32) []float32 {
		a.Apply(rows)
		return rows
	}
}

func affine(scale, bias []float32) stage {
	zero := make([]float32, len(scale))
	return func(_ *scratch, rows []float32) []float32 {
		kernel.MixColumns(rows, rows, rows, scale, zero, bias)
		return rows
	}
}

func shift(bias []float32) stage { return affine(slices.Repeat([]float32{1}, len(bias)), bias) }

func batchNorm(w weights.Tensors, name string) stage {
	scale, bias := slices.Clone(w[name+".weight"].F32), slices.Clone(w[name+".bias"].F32)
	for j := range scale {
		scale[j] *= nn.InverseDeviation(w[name+".running_var"].F32[j])
		bias[j] -= w[name+".running_mean"].F32[j] * scale[j]
	}
	return affine(scale, bias)
}

func layerNorm(w weights.Tensors, name string) stage {
	gain := w[name+".weight"].F32
	return chain(func(s *scratch, rows []float32) []float32 {
		n, cols := len(rows)/len(gain), float32(len(gain))
		sum, scale, zero := s.take(n), s.take(n), s.take(n)
		kernel.SumRows(sum, scale, rows, rows)
		for i := range sum {
			sum[i], scale[i], zero[i] = sum[i]/-cols, 1, 0
		}
		kernel.MixRows(rows, rows, rows, scale, zero, sum)
		kernel.SumRows(sum, scale, rows, rows)
		for i, squares := range scale {
			scale[i] = nn.InverseDeviation(squares / cols)
		}
		kernel.MixRows(rows, rows, rows, scale, zero, zero)
		return rows
	}, affine(gain, w[name+".bias"].F32))
}
