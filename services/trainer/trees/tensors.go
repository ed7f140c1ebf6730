package trees

import (
	"errors"
	"fmt"

	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/weights"
)

// format numbers the layout, which docs/format.md gives.
const format = 1

const maxColumns = 1 << 20

// Tensors is all of the model but its kind.
func (m *Model) Tensors() weights.Tensors {
	var sizes, links, classes []int32
	var measures, values []float32
	for _, t := range m.Trees {
		sizes = append(sizes, int32(len(t.Nodes)), int32(len(t.Terms)))
		for _, n := range t.Nodes {
			links = append(links, n.Left, n.Column, one(n.MissingLeft), n.From, n.To)
			measures = append(measures, n.Threshold, n.Cover, n.Gain)
		}
		for _, term := range t.Terms {
			classes, values = append(classes, term.Class), append(values, term.Value)
		}
	}
	return weights.Tensors{
		"shape":         weights.Ints([]int32{format, int32(m.Columns)}),
		"base":          weights.Floats(m.Base),
		"sizes":         weights.Ints(sizes, len(m.Trees), 2),
		"node.links":    weights.Ints(links, len(links)/5, 5),
		"node.measures": weights.Floats(measures, len(measures)/3, 3),
		"term.class":    weights.Ints(classes),
		"term.value":    weights.Floats(values),
	}
}

// Load undoes Tensors.
func Load(kind string, t weights.Tensors) (*Model, error) {
	shape, e1 := t.Ints("shape", 2)
	if e1 == nil && shape[0] != format {
		return nil, fmt.Errorf("the trees have format %d, and this release reads %d", shape[0], format)
	}
	base, e2 := t.Floats("base", -1)
	sizes, e3 := t.Ints("sizes", -1)
	links, e4 := t.Ints("node.links", -1)
	measures, e5 := t.Floats("node.measures", len(links)/5*3)
	classes, e6 := t.Ints("term.class", -1)
	values, e7 := t.Floats("term.value", len(classes))
	if err := errors.Join(known(kind), e1, e2, e3, e4, e5, e6, e7); err != nil {
		return nil, err
	}
	if shape[1] < 1 || shape[1] > maxColumns || len(base) < 2 || !dataset.Finite(base...) {
		return nil, errors.New("the model's columns or classes are malformed")
	}
	m := &Model{Kind: kind, Columns: int(shape[1]), Base: base}
	for ; len(sizes) >= 2; sizes = sizes[2:] {
		nodes, terms := int(sizes[0]), int(sizes[1])
		if nodes < 1 || nodes > len(links)/5 || terms < 0 || terms > len(classes) {
			break
		}
		tree := Tree{make([]Node, nodes), make([]Term, terms)}
		for i := range tree.Nodes {
			tree.Nodes[i] = Node{
				Left: links[0], Column: links[1], MissingLeft: links[2] != 0, From: links[3], To: links[4],
				Threshold: measures[0], Cover: measures[1], Gain: measures[2],
			}
			links, measures = links[5:], measures[3:]
		}
		for i := range tree.Terms {
			tree.Terms[i] = Term{classes[i], values[i]}
		}
		classes, values = classes[terms:], values[terms:]
		if !m.sound(tree) {
			return nil, fmt.Errorf("the model's tree %d is malformed", len(m.Trees))
		}
		m.Trees = append(m.Trees, tree)
	}
	if len(m.Trees) == 0 || len(sizes)+len(links)+len(classes) > 0 {
		return nil, errors.New("the model's trees do not fit their sizes")
	}
	return m, nil
}

// sound says whether each node but the root has one parent, which comes before
// it, and every index and number is in range.
func (m *Model) sound(t Tree) bool {
	parents := make([]int, len(t.Nodes))
	parents[0] = 1
	for i, n := range t.Nodes {
		switch {
		case parents[i] != 1, n.Column < 0, int(n.Column) >= m.Columns, n.From < 0, n.To < n.From, int(n.To) > len(t.Terms),
			n.Threshold != n.Threshold, !dataset.Finite(n.Cover, n.Gain), n.Cover <= 0, n.Gain < 0, n.Leaf() != (n.To > n.From):
			return false
		case n.Leaf():
			continue
		case int(n.Left) <= i || int(n.Left) >= len(t.Nodes)-1:
			return false
		}
		parents[n.Left]++
		parents[n.Left+1]++
	}
	for _, term := range t.Terms {
		if term.Class < 0 || int(term.Class) >= len(m.Base) || !dataset.Finite(term.Value) || m.Kind != Boosted && term.Value <= 0 {
			return false
		}
	}
	return true
}

// one compiles without a branch.
func one(is bool) int32 {
	if is {
		return 1
	}
	return 0
}
