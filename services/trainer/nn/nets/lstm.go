package nets

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/nn"
	"github.com/assay-btc/assay/services/trainer/nn/kernel"
	"github.com/assay-btc/assay/services/trainer/weights"
)

// An LSTM-TC's row is levels of one width: those of a tree of ancestors, and then those of a tree of descendants.
const (
	AncestorLevels   = 30
	DescendantLevels = 10
	Levels           = AncestorLevels + DescendantLevels
)

// A step keeps about 6 KB for each level of each row and layer of 128 units.
const (
	maxLSTMBatch = 1024
	maxLSTMUnits = 2048 // in all layers together
)

var lstmTrees = []struct {
	name          string
	first, levels int
}{{"ancestors", 0, AncestorLevels}, {"descendants", AncestorLevels, DescendantLevels}}

var lstmTC = architecture{
	defaults: Settings{Epochs: 10, LearningRate: 0.002, Hidden: []int{128, 128, 128}, Batch: 48},
	atOnce:   384,
	check: func(s Settings) error {
		switch {
		case s.Batch < 1 || s.Batch > maxLSTMBatch:
			return fmt.Errorf("an lstm-tc's batch must be from 1 to %d rows", maxLSTMBatch)
		case slices.Min(s.Hidden) != slices.Max(s.Hidden) || s.Hidden[0]*len(s.Hidden) > maxLSTMUnits:
			return fmt.Errorf("an lstm-tc's hidden must repeat one width for each layer, such as 64,64, and add up to at most %d", maxLSTMUnits)
		}
		return nil
	},
	widths: func(w weights.Tensors) []int {
		name := lstmTrees[0].name
		widths := []int{Levels * dimension(w, gateName(name, "weight_ih", 0, 0), 1)}
		for i := 0; dimension(w, gateName(name, "weight_hh", i, 0), 1) > 0; i++ {
			widths = append(widths, dimension(w, gateName(name, "weight_hh", i, 0), 1))
		}
		return append(widths, dimension(w, "head.bias", 0)+1)
	},
	layout: lstmLayout,
	forward: func(p pass, x *nn.Value) (output, embedding *nn.Value) {
		var states []*nn.Value
		for _, tree := range lstmTrees {
			states = append(states, p.recur(tree.name, p.Steps(x, x.Cols/Levels, tree.first, tree.levels), tree.levels))
		}
		// With the first class's logit held at 0, the softmax of two is a sigmoid.
		both := p.Beside(states...)
		return p.Beside(p.Input(dataset.NewMatrix(x.Rows, 1)), p.dense(both, 0, "head", kernel.Identity)), both
	},
}

func gateName(tree, tensor string, layer, direction int) string {
	return fmt.Sprintf("%s.%s_l%d%s", tree, tensor, layer, [2]string{"", "_reverse"}[direction])
}

// recur gives the last states of a tree's top layer.
func (p pass) recur(tree string, h *nn.Value, steps int) *nn.Value {
	for i := 0; p.Weight(gateName(tree, "weight_ih", i, 0)) != nil; i++ {
		var both [2]nn.Direction
		for d := range both {
			w := func(tensor string) *nn.Value { return p.Weight(gateName(tree, tensor, i, d)) }
			both[d] = nn.Direction{Input: w("weight_ih"), Hidden: w("weight_hh"), InputBias: w("bias_ih"), HiddenBias: w("bias_hh")}
		}
		if i > 0 && p.dropout > 0 {
			h = p.Dropout(p.Beside(h), p.dropout) // of a copy, since the layer below needs its states
		}
		h = p.LSTM(h, steps, both)
	}
	return p.Last(h, steps)
}

func lstmLayout(widths []int) (l layout, err error) {
	if len(widths) < 3 || widths[0]%Levels != 0 {
		return nil, errors.New("an lstm-tc needs a layer, and rows that are levels of trees")
	}
	units := widths[1]
	for _, tree := range lstmTrees {
		inputs, spread := widths[0]/Levels, 1/math.Sqrt(float64(units))
		for i := range len(widths) - 2 {
			for d := range 2 {
				add := func(name string, shape ...int) {
					l = append(l, tensor{gateName(tree.name, name, i, d), shape, 0, spread})
				}
				add("weight_ih", 4*units, inputs)
				add("weight_hh", 4*units, units)
				add("bias_ih", 4*units)
				add("bias_hh", 4*units)
			}
			inputs = 2 * units
		}
	}
	return append(l, dense("head", widths[len(widths)-1]-1, 4*units)...), nil
}
