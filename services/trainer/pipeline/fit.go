package pipeline

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/learn"
	"github.com/assay-btc/assay/services/trainer/prepare"
	"github.com/assay-btc/assay/services/trainer/rows"
)

// Fitting is a recipe with its training rows. Nothing else is seen, so no test row can leak in.
type Fitting struct {
	*Recipe
	Source  rows.Source
	Keys    []uint64
	Y       []int32
	Classes int
	// Name tells this fitting's learners from the others in the journal.
	Name    string
	Journal *Journal
}

// Fit fits each part in turn.
func (f *Fitting) Fit(ctx context.Context) (m *Model, err error) {
	m = &Model{Recipe: f.Recipe}
	if f.graphKind() != "" {
		front, err := f.fitGraph(ctx)
		if err != nil {
			return nil, err
		}
		if f.kind.graph {
			m.Scale, m.Classifier = front.Scale, front.Net
			own, err := f.Source.Around(ctx, dataset.Pick(f.Keys, f.background()), rows.Reach{})
			if err == nil {
				m.Background = own.X
			}
			return m, err
		}
		m.Embedder = front
	}
	x, err := gather(ctx, f.Source, f.Keys, f.Reach(), m.Widened)
	if err != nil {
		return nil, err
	}
	if m.Background = x.Take(f.background()); f.GetAutoencoder() {
		if m.Encoder, err = f.fitEncoder(ctx, x); err == nil {
			x = m.Encoder.apply(x, dataset.Graph{})
		}
	}
	if err != nil {
		return nil, err
	}
	if !f.kind.raw {
		m.Scale = f.fitScale(x)
		x = m.scaled(x)
	}
	p := learn.Problem{X: x, Y: f.Y, Classes: f.Classes, ClassWeights: f.classWeights()}
	if f.balance() == smote {
		p.X, p.Y = prepare.SMOTE(x, f.Y, f.Classes, f.GetSeed())
	}
	m.Classifier, err = f.Journal.fit(ctx, f.Name, f.GetKind(), f.GetSeed(), f.kind.learner, func(run learn.Run) (learn.Classifier, error) {
		return f.kind.train(ctx, f.GetKind(), p, f.Learner, run)
	})
	return m, err
}

const backgroundRows = 16

// background draws training rows, with the classes in their shares.
func (f *Fitting) background() []int32 {
	order := dataset.Every(len(f.Keys))
	dataset.Shuffle(rand.New(rand.NewPCG(f.GetSeed(), 3)), order)
	slices.SortStableFunc(order, func(a, b int32) int { return int(f.Y[a] - f.Y[b]) })
	drawn := make([]int32, min(backgroundRows, len(order)))
	for i := range drawn {
		drawn[i] = order[(2*i+1)*len(order)/(2*len(drawn))]
	}
	return drawn
}

func (f *Fitting) classWeights() []float32 {
	if f.balance() != weighed {
		return nil
	}
	return prepare.ClassWeights(f.Y, f.Classes)
}
