package pipeline

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/learn"
	"github.com/assay-btc/assay/services/trainer/nn/nets"
	"github.com/assay-btc/assay/services/trainer/prepare"
	"github.com/assay-btc/assay/services/trainer/rows"
)

const autoencoder = "autoencoder"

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
	order := every(len(f.Keys))
	rand.New(rand.NewPCG(f.GetSeed(), 3)).Shuffle(len(order), func(a, b int) { order[a], order[b] = order[b], order[a] })
	slices.SortStableFunc(order, func(a, b int32) int { return int(f.Y[a] - f.Y[b]) })
	drawn := make([]int32, min(backgroundRows, len(order)))
	for i := range drawn {
		drawn[i] = order[(2*i+1)*len(order)/(2*len(drawn))]
	}
	return drawn
}

func every(n int) []int32 {
	all := make([]int32, n)
	for i := range all {
		all[i] = int32(i)
	}
	return all
}

func (f *Fitting) classWeights() []float32 {
	if f.balance() != weighed {
		return nil
	}
	return prepare.ClassWeights(f.Y, f.Classes)
}

func (f *Fitting) fitNet(ctx context.Context, kind string, scale *prepare.Columns, train func(learn.Run) (*nets.Model, error)) (*Front, error) {
	net, err := f.Journal.fit(ctx, f.Name, kind, f.GetSeed(), netLearner, func(run learn.Run) (learn.Classifier, error) { return train(run) })
	if err != nil {
		return nil, err
	}
	return &Front{scale, net.(*nets.Model)}, nil
}

func (f *Fitting) fitEncoder(ctx context.Context, x dataset.Matrix) (*Front, error) {
	scale := prepare.Fit(x, every(x.Rows), prepare.MinMax)
	licit := slices.DeleteFunc(every(x.Rows), func(row int32) bool { return f.Y[row] != dataset.Licit })
	p := learn.Problem{X: scale.Apply(x.Take(licit)), Y: dataset.Pick(f.Y, licit), Classes: f.Classes}
	return f.fitNet(ctx, autoencoder, scale, func(run learn.Run) (*nets.Model, error) {
		return nets.Train(ctx, autoencoder, p, nets.Defaults(autoencoder), run)
	})
}

// With sampled neighbourhoods an epoch takes many steps, so by default there are
// as many epochs as make sampledSteps, and at least sampledEpochs.
const (
	sampledSteps  = 200
	sampledEpochs = 3
	sampledFanout = 5
	batchRows     = 2048
)

func (f *Fitting) fitGraph(ctx context.Context) (*Front, error) {
	own, err := f.Source.Around(ctx, f.Keys, rows.Reach{})
	if err != nil {
		return nil, err
	}
	kind, scale := f.graphKind(), prepare.Fit(own.X, every(len(f.Keys)), f.scaling())
	s := nets.Defaults(kind)
	if f.kind.graph {
		s = *f.Learner.(*nets.Settings)
	}
	problem := func(some []int32, reach rows.Reach) (p learn.Problem, err error) {
		set, err := f.Source.Around(ctx, dataset.Pick(f.Keys, some), reach)
		if err != nil {
			return p, err
		}
		y := append(dataset.Pick(f.Y, some), slices.Repeat([]int32{dataset.Unlabelled}, set.X.Rows-len(some))...)
		return learn.Problem{X: scale.Apply(set.X), Y: y, Classes: f.Classes, ClassWeights: f.classWeights(), Graph: set.Graph}, nil
	}
	return f.fitNet(ctx, kind, scale, func(run learn.Run) (*nets.Model, error) {
		if !f.GetSampled() && !f.Source.Large() {
			p, err := problem(every(len(f.Keys)), f.Reach())
			if err != nil {
				return nil, err
			}
			return nets.Train(ctx, kind, p, s, run)
		}
		batches := (len(f.Keys) + batchRows - 1) / batchRows
		if !f.kind.graph || !f.roundsGiven {
			s.Epochs = max(sampledSteps/batches, sampledEpochs)
		}
		return nets.TrainBatches(ctx, kind, batches, func(epoch, i int) (learn.Problem, error) {
			order, random := every(len(f.Keys)), rand.New(rand.NewPCG(f.GetSeed(), uint64(epoch)))
			random.Shuffle(len(order), func(a, b int) { order[a], order[b] = order[b], order[a] })
			some := order[i*len(order)/batches : (i+1)*len(order)/batches]
			return problem(some, rows.Reach{Hops: nets.Depth, Fanout: sampledFanout, Seed: random.Uint64()})
		}, s, run)
	})
}
