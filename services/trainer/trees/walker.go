package trees

import (
	"math"
	"math/bits"
	"slices"
)

// lanes rows go down a tree together, as the bits of a word. Each is compared
// with a column's thresholds once for all the trees, which gives a mask of the
// rows above each threshold. A split is then one AND.
const lanes = 64

// walker is a model laid out for scoring. Mask 0 is always empty.
type walker struct {
	inputs         []input
	trees          []plan
	masks, largest int
}

// input is a column that some split reads. Its masks are one for its missing
// values, one spare, and one for each threshold.
type input struct {
	column, firstMask int
	thresholds        int
	keys              []int32 // sorted, and padded to one less than a power of two
}

// step is a node. A split sends the rows of either mask to the right.
type step struct{ left, above, missing int32 }

// smallTree is the most nodes for which visiting all beats finding those that have rows.
const smallTree = 256

// plan is a tree. A small one also lists its splits and leaves by their places
// in a breadth-first order, where split i has its children at 2i+1 and 2i+2.
type plan struct {
	steps  []step
	splits []fork
	leaves []fork
}

type fork struct {
	place                uint8
	node, above, missing int32
}

func newPlan(steps []step) plan {
	p := plan{steps: steps}
	for order, place := []int32{0}, 0; len(steps) < smallTree && place < len(order); place++ {
		s := steps[order[place]]
		if f := (fork{uint8(place), order[place], s.above, s.missing}); s.left == 0 {
			p.leaves = append(p.leaves, f)
		} else {
			p.splits, order = append(p.splits, f), append(order, s.left, s.left+1)
		}
	}
	return p
}

func newWalker(m *Model) *walker {
	w, keys := &walker{masks: 1}, make([][]int32, m.Columns)
	for _, t := range m.Trees {
		for _, n := range t.Nodes {
			if !n.Leaf() {
				keys[n.Column] = append(keys[n.Column], key(n.Threshold))
			}
		}
	}
	inputs := make([]input, m.Columns)
	for column, used := range keys {
		if slices.Sort(used); len(used) > 0 {
			used = slices.Compact(used)
			padding := slices.Repeat([]int32{math.MaxInt32}, 1<<bits.Len(uint(len(used)))-1-len(used))
			inputs[column] = input{column, w.masks, len(used), slices.Concat(used, padding)}
			w.inputs, w.masks = append(w.inputs, inputs[column]), w.masks+2+len(used)
		}
	}
	for _, t := range m.Trees {
		steps := make([]step, len(t.Nodes))
		for i, n := range t.Nodes {
			if in := inputs[n.Column]; !n.Leaf() {
				at, _ := slices.BinarySearch(in.keys, key(n.Threshold))
				steps[i] = step{n.Left, int32(in.firstMask + 2 + at), int32(in.firstMask) * one(!n.MissingLeft)}
			}
		}
		w.trees, w.largest = append(w.trees, newPlan(steps)), max(w.largest, len(steps))
	}
	return w
}
