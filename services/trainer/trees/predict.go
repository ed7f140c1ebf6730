package trees

import (
	"math"

	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/learn"
)

// lanes rows go down a tree together and without branches, so that the
// processor overlaps their steps.
const lanes = 32

// walker is a model laid out for scoring.
type walker struct {
	inputs []input
	trees  [][]step
}

// input is a column as some splits read it, with the key of its missing values.
type input struct{ column, missing int32 }

// step leads to next, or to next+1 if the input's key is above its own. A
// leaf's leads to itself.
type step struct{ input, key, next, _ int32 }

func newWalker(trees []Tree) *walker {
	w := &walker{inputs: []input{{}}} // the first is what leaves read
	places := map[input]int32{}
	for _, t := range trees {
		steps := make([]step, len(t.Nodes))
		for i, n := range t.Nodes {
			if n.Leaf() {
				steps[i] = step{key: math.MaxInt32, next: int32(i)}
				continue
			}
			in := input{n.Column, math.MaxInt32}
			if n.MissingLeft {
				in.missing = math.MinInt32
			}
			if places[in] == 0 {
				places[in], w.inputs = int32(len(w.inputs)), append(w.inputs, in)
			}
			steps[i] = step{input: places[in], key: key(n.Threshold), next: n.Left}
		}
		w.trees = append(w.trees, steps)
	}
	return w
}

// descend finds each lane's leaf.
func descend(steps []step, keys [][lanes]int32, at *[lanes]int32) {
	root := steps[0]
	for lane, k := range &keys[root.input] {
		at[lane] = root.next + one(k > root.key)
	}
	for moved := int32(1); moved != 0; {
		moved = 0
		for lane := range at {
			s := &steps[at[lane]]
			from := s.next + one(keys[s.input][lane] > s.key)
			s = &steps[from]
			to := s.next + one(keys[s.input][lane] > s.key)
			at[lane] = to
			moved |= steps[to].input
		}
	}
}

// Predict gives each row's probability of each class. x has the model's columns.
func (m *Model) Predict(x dataset.Matrix, _ dataset.Graph) dataset.Matrix {
	m.compile.Do(func() { m.walker = newWalker(m.Trees) })
	classes := len(m.Base)
	out := dataset.NewMatrix(x.Rows, classes)
	learn.Run{}.Spread(x.Rows, 32*lanes, func(_, from, to int) {
		keys, scores := make([][lanes]int32, len(m.walker.inputs)), make([]float64, lanes*classes)
		for ; from < to; from += lanes {
			rows := min(lanes, to-from)
			m.score(x.Slice(from, from+rows), keys, scores)
			for lane := range rows {
				m.share(scores[lane*classes:][:classes], out.Row(from+lane))
			}
		}
	})
	return out
}

// score scores as many rows as there are lanes, or fewer.
func (m *Model) score(x dataset.Matrix, keys [][lanes]int32, scores []float64) {
	classes := len(m.Base)
	for lane := range x.Rows {
		row := x.Row(lane)
		for i, in := range m.walker.inputs {
			v := row[in.column]
			k := key(v)
			if v != v {
				k = in.missing
			}
			keys[i][lane] = k
		}
		for class, base := range m.Base {
			scores[lane*classes+class] = float64(base)
		}
	}
	var at [lanes]int32
	for i, t := range m.Trees {
		descend(m.walker.trees[i], keys, &at)
		for lane, leaf := range at[:x.Rows] {
			n := &t.Nodes[leaf]
			for _, term := range t.Terms[n.From:n.To] {
				scores[lane*classes+int(term.Class)] += float64(term.Value)
			}
		}
	}
}

func (m *Model) share(scores []float64, into []float32) {
	if m.Kind == Boosted {
		learn.Probabilities(scores)
	}
	sum := 0.0 // dividing by it undoes the rounding of a forest's terms
	for _, s := range scores {
		sum += s
	}
	for class, s := range scores {
		into[class] = float32(s / sum)
	}
}
