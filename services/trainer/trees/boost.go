package trees

import (
	"context"
	"math"
	"slices"

	"github.com/assay-btc/assay/services/trainer/learn"
)

// boost adds a tree for each class in each round, or one for two classes. The
// threads share a round's trees, or the columns of its only one.
func (t *trainer) boost(ctx context.Context) error {
	m, each, rows := t.model, t.perStep(), len(t.y)
	t.groups = packGroups(t.columns, t.run)
	t.MinRows = min(t.MinRows, max(rows/4, 1)) // or a handful of rows would never be split
	t.setPriors()
	scores, p := make([][]float32, len(m.Base)), make([][]float32, len(m.Base)) // by class, then by row
	for class, base := range m.Base {
		scores[class], p[class] = slices.Repeat([]float32{base}, rows), make([]float32, rows)
	}
	growers := make([]*gradient, t.run.Workers())
	for round := range t.Trees {
		resumed, grown := round*each < len(m.Trees), make([]Tree, each)
		if resumed {
			grown = m.Trees[round*each:]
		} else {
			t.softmax(scores, p)
		}
		t.run.Spread(each, 1, func(worker, i, _ int) {
			if growers[worker] == nil {
				growers[worker] = t.newGradient()
			}
			g, class := growers[worker], len(m.Base)-each+i
			if !resumed {
				grown[i] = g.tree(ctx, round*each+i, class, p[class], len(growers)/each)
			}
			g.advance(grown[i], scores[class])
		})
		if !resumed {
			if err := t.add(ctx, grown...); err != nil {
				return err
			}
		}
	}
	return nil
}

// setPriors starts each class at the log of its weight over that of class 0.
func (t *trainer) setPriors() {
	sums := slices.Repeat([]float64{1e-6}, len(t.weights)) // a class may have no rows
	for _, class := range t.y {
		sums[class] += t.weights[class]
	}
	for class, sum := range sums {
		t.model.Base[class] = float32(math.Log(sum / sums[0]))
	}
}

func (t *trainer) softmax(scores, p [][]float32) {
	t.run.Spread(len(t.y), 2048, func(_, from, to int) {
		if len(p) == 2 {
			for row := from; row < to; row++ {
				p[1][row] = float32(1 / (1 + math.Exp(-float64(scores[1][row]))))
			}
			return
		}
		shares := make([]float64, len(p))
		for row := from; row < to; row++ {
			for class := range shares {
				shares[class] = float64(scores[class][row])
			}
			learn.Probabilities(shares)
			for class, share := range shares {
				p[class][row] = float32(share)
			}
		}
	})
}

// advance adds a tree to every row's score, sampled or not, and sets its covers.
func (g *gradient) advance(t Tree, scores []float32) {
	g.rows = g.rows[:0]
	for row := range scores {
		g.rows = append(g.rows, int32(row))
	}
	g.route(t, 0, g.rows, func(leaf *Node, rows []int32) int {
		for _, row := range rows {
			scores[row] += t.Terms[leaf.From].Value
		}
		return len(rows)
	})
}
