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

func (f *Fitting) fitNet(ctx context.Context, kind string, scale *prepare.Columns, train func(learn.Run) (*nets.Model, error)) (*Front, error) {
	net, err := f.Journal.fit(ctx, f.Name, kind, f.GetSeed(), netLearner, func(run learn.Run) (learn.Classifier, error) { return train(run) })
	if err != nil {
		return nil, err
	}
	return &Front{scale, net.(*nets.Model)}, nil
}

func (f *Fitting) fitEncoder(ctx context.Context, x dataset.Matrix) (*Front, error) {
	scale := prepare.Fit(x, dataset.Every(x.Rows), prepare.MinMax)
	licit := slices.DeleteFunc(dataset.Every(x.Rows), func(row int32) bool { return f.Y[row] != dataset.Licit })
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
	kind, scale := f.graphKind(), prepare.Fit(own.X, dataset.Every(len(f.Keys)), f.scaling())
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
			p, err := problem(dataset.Every(len(f.Keys)), f.Reach())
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
			order, random := dataset.Every(len(f.Keys)), rand.New(rand.NewPCG(f.GetSeed(), uint64(epoch)))
			dataset.Shuffle(random, order)
			some := order[i*len(order)/batches : (i+1)*len(order)/batches]
			return problem(some, rows.Reach{Hops: nets.Depth, Fanout: sampledFanout, Seed: random.Uint64()})
		}, s, run)
	})
}
