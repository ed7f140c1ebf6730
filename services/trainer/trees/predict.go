package trees

import (
	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/learn"
)

// Predict gives each row's probability of each class. x has the model's columns.
func (m *Model) Predict(x dataset.Matrix, _ dataset.Graph) dataset.Matrix {
	m.compile.Do(func() { m.walker = newWalker(m) })
	classes, run := len(m.Base), learn.Run{Threads: learn.Run{}.Workers()}
	out, walks := dataset.NewMatrix(x.Rows, classes), make([]*walk, run.Threads)
	run.Spread(x.Rows, 16*lanes, func(worker, from, to int) {
		if walks[worker] == nil {
			walks[worker] = m.walker.newWalk()
		}
		scores := make([]float64, lanes*classes)
		for ; from < to; from += lanes {
			rows := min(lanes, to-from)
			m.score(walks[worker], x.Slice(from, from+rows), scores)
			for lane := range rows {
				m.share(scores[lane*classes:][:classes], out.Row(from+lane))
			}
		}
	})
	return out
}

// score scores as many rows as there are lanes, or fewer.
func (m *Model) score(w *walk, x dataset.Matrix, scores []float64) {
	for i := range scores {
		scores[i] = float64(m.Base[i%len(m.Base)])
	}
	w.compare(m.walker.inputs, x)
	for i := range m.Trees {
		w.descend(&m.walker.trees[i], x.Rows)
		m.Trees[i].addTerms(w.at[:x.Rows], scores, len(m.Base))
	}
}

func (t *Tree) addTerms(leaves []int32, scores []float64, classes int) {
	nodes, terms := t.Nodes, t.Terms
	for lane, leaf := range leaves {
		for i, to := nodes[leaf].From, nodes[leaf].To; i < to; i++ {
			scores[lane*classes+int(terms[i].Class)] += float64(terms[i].Value)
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
