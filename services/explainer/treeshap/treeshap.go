// Package treeshap shares a tree model's prediction among a row's columns, by
// their exact Shapley values. Where a column is absent, a split on it averages
// its two sides by the training rows that went each way.
package treeshap

import (
	"context"
	"fmt"

	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/learn"
	"github.com/assay-btc/assay/services/trainer/trees"
)

// The scales on which values add up.
const (
	ScaleLogOdds     = "log-odds"
	ScaleProbability = "probability"
)

// blockRows is the most rows that share the work of laying a tree out.
const blockRows = 256

// Explainer is safe for concurrent use.
type Explainer struct{ model *trees.Model }

// New does no work, since each tree is laid out as it is used.
func New(m *trees.Model) *Explainer { return &Explainer{m} }

// Scale is ScaleLogOdds for boosted trees, and ScaleProbability for the others.
func (e *Explainer) Scale() string {
	if e.model.Kind == trees.Boosted {
		return ScaleLogOdds
	}
	return ScaleProbability
}

// Values gives each row a value for each column. With base, they add up to the
// row's prediction for the class, on the Scale. They do not depend on the number of threads.
func (e *Explainer) Values(ctx context.Context, x dataset.Matrix, class int) (base float64, values [][]float64, err error) {
	m := e.model
	if x.Cols != m.Columns {
		return 0, nil, fmt.Errorf("the rows have %d columns and the model takes %d", x.Cols, m.Columns)
	}
	if class < 0 || class >= len(m.Base) {
		return 0, nil, fmt.Errorf("the model has no class %d", class)
	}
	scores, run := e.meanScores(), learn.Run{Threads: learn.Run{}.Workers()}
	values = make([][]float64, x.Rows)
	workers, blocks := make([]*worker, run.Threads), run.Threads*(x.Rows/(run.Threads*blockRows)+1)
	run.Spread(x.Rows, x.Rows/blocks+1, func(thread, from, to int) {
		if workers[thread] == nil {
			workers[thread] = newWorker(m)
		}
		w, rows := workers[thread], x.Slice(from, to)
		if e.Scale() == ScaleProbability {
			copy(values[from:to], w.explain(ctx, rows, class))
			return
		}
		byClass := make([][][]float64, len(scores))
		for c := range byClass {
			byClass[c] = w.explain(ctx, rows, c)
		}
		for row := range rows.Rows {
			values[from+row] = againstRivals(scores, byClass, row, class)
		}
	})
	if err := ctx.Err(); err != nil {
		return 0, nil, err
	}
	if base = scores[class]; e.Scale() == ScaleLogOdds {
		base -= rivalScore(scores, class)
	}
	return base, values, nil
}

// meanScores are the classes' scores when every column is absent.
func (e *Explainer) meanScores() []float64 {
	scores := make([]float64, len(e.model.Base))
	for class, base := range e.model.Base {
		scores[class] = float64(base)
	}
	var add func(t *trees.Tree, node int32, share float64)
	add = func(t *trees.Tree, node int32, share float64) {
		n := &t.Nodes[node]
		if n.Leaf() {
			for _, term := range t.Terms[n.From:n.To] {
				scores[term.Class] += share * float64(term.Value)
			}
			return
		}
		for side, part := range parts(t, n) {
			add(t, n.Left+int32(side), share*part)
		}
	}
	for i := range e.model.Trees {
		add(&e.model.Trees[i], 0, 1)
	}
	return scores
}

// parts are the shares of a split's training rows that went left and right.
func parts(t *trees.Tree, split *trees.Node) [2]float64 {
	left, right := float64(t.Nodes[split.Left].Cover), float64(t.Nodes[split.Left+1].Cover)
	return [2]float64{left / (left + right), right / (left + right)}
}
