package trees

import (
	"context"
	"errors"
	"fmt"

	"github.com/assay-btc/assay/services/trainer/learn"
	"github.com/assay-btc/assay/services/trainer/weights"
)

// maxRows keeps a pair's rounding small beside its range.
const maxRows = 100_000_000

// trainer is what all of a run's threads read.
type trainer struct {
	Settings
	run     learn.Run
	y       []int32
	weights []float64 // by class
	columns []column
	groups  [][]uint64 // for boosting
	model   *Model
}

// Train fits a model of a kind. Its steps are trees, or rounds of boosting.
func Train(ctx context.Context, kind string, p learn.Problem, s Settings, run learn.Run) (*Model, error) {
	if err := known(kind); err != nil {
		return nil, err
	}
	classWeights, err := p.LossWeights()
	if err = errors.Join(err, s.suit(kind), within("the rows", p.X.Rows, 0, maxRows), within("the columns", p.X.Cols, 0, maxColumns)); err != nil {
		return nil, err
	}
	t := &trainer{Settings: s, run: run, y: p.Y, weights: classWeights, model: &Model{Kind: kind, Columns: p.X.Cols, Base: make([]float32, p.Classes)}}
	if run.Resume != nil {
		if err := t.resume(); err != nil {
			return nil, fmt.Errorf("the checkpoint: %w", err)
		}
	}
	t.columns = binColumns(p.X, s.Bins, run)
	if kind == Boosted {
		err = t.boost(ctx)
	} else {
		err = t.bag(ctx)
	}
	if err != nil {
		return nil, err
	}
	return t.model, nil
}

// state is the model so far. All else follows from it and the seed.
func (t *trainer) state() []byte { return t.model.Tensors().Encode(nil) }

func (t *trainer) resume() error {
	tensors, err := weights.Decode(t.run.Resume)
	if err != nil {
		return err
	}
	m, err := Load(t.model.Kind, tensors)
	if err != nil {
		return err
	}
	if each := t.perStep(); m.Columns != t.model.Columns || len(m.Base) != len(t.weights) || len(m.Trees)%each != 0 || len(m.Trees) > t.Trees*each {
		return errors.New("it is of another problem")
	}
	t.model.Trees = m.Trees
	return nil
}

// perStep is the number of trees that a step adds.
func (t *trainer) perStep() int {
	if t.model.Kind == Boosted && len(t.weights) > 2 {
		return len(t.weights)
	}
	return 1
}

// bag grows trees that do not depend on each other, a few at a time on each thread.
func (t *trainer) bag(ctx context.Context) error {
	m, growers := t.model, make([]*gini, t.run.Workers())
	for len(m.Trees) < t.Trees {
		batch := make([]Tree, min(5*len(growers), t.Trees-len(m.Trees)))
		t.run.Spread(len(batch), 1, func(worker, i, _ int) {
			if growers[worker] == nil {
				growers[worker] = t.newGini()
			}
			batch[i] = growers[worker].tree(ctx, len(m.Trees)+i)
		})
		for _, tree := range batch {
			if err := t.add(ctx, tree); err != nil {
				return err
			}
		}
	}
	return nil
}

// add ends a step. Trees that a cancellation cut short never reach a checkpoint.
func (t *trainer) add(ctx context.Context, trees ...Tree) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	t.model.Trees = append(t.model.Trees, trees...)
	return t.run.Report(len(t.model.Trees)/len(trees), t.Trees, t.state)
}
