package gnnshap

import (
	"context"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/assay-btc/assay/internal/realdata"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/nn/nets"
	"github.com/assay-btc/assay/services/trainer/pipeline"
	"github.com/assay-btc/assay/services/trainer/rows"
)

// trainOnElliptic fits a network to two thirds of the labelled rows, and puts the other third first in the set.
func trainOnElliptic(t *testing.T, kind string) (m *nets.Model, set *dataset.Set, tested int) {
	t.Helper()
	table, err := rows.OfElliptic(t.Context(), &assayv1.Files{Folder: realdata.Path(t, "elliptic")}, nil, false)
	require.NoError(t, err)
	labelled, _, err := table.Classes(t.Context())
	require.NoError(t, err)
	recipe, err := pipeline.NewRecipe(&assayv1.TrainRequest{Kind: kind}, nil)
	require.NoError(t, err)
	f := pipeline.Fitting{Recipe: recipe, Source: table, Classes: 2, Journal: &pipeline.Journal{
		Get:      func(context.Context, string) ([]byte, error) { return nil, nil },
		Put:      func(context.Context, string, []byte) error { return nil },
		Progress: func(string, int, int, int) {},
	}}
	var held []uint64
	for i, key := range labelled.Keys {
		if i%3 == 0 {
			held = append(held, key)
		} else {
			f.Keys, f.Y = append(f.Keys, key), append(f.Y, labelled.Y[i])
		}
	}
	fitted, err := f.Fit(t.Context())
	require.NoError(t, err)
	set, err = table.Around(t.Context(), held, recipe.Reach())
	require.NoError(t, err)
	set.X = fitted.Inputs(set, len(held))
	return fitted.Classifier.(*nets.Model), set, len(held)
}

// fidelities has an entry for each ranking that was tried.
type fidelities struct{ plus, minus []float64 }

func (f *fidelities) add(plus, minus float64) {
	f.plus, f.minus = append(f.plus, plus), append(f.minus, minus)
}

func mean(x []float64) float64 { return stat.Mean(x, nil) }

// excess is the mean of the differences, with its standard error.
func excess(a, b []float64) (by, standardError float64) {
	by, deviation := stat.MeanStdDev(floats.SubTo(make([]float64, len(a)), a, b), nil)
	return by, stat.StdErr(deviation, float64(len(a)))
}

func TestFidelityOnTheRealTimeStep(t *testing.T) {
	eachKind(t, func(t *testing.T, kind string, r *rand.Rand) {
		m, set, tested := trainOnElliptic(t, kind)
		predicted, reference := m.Predict(set.X, set.Graph), newNaive(m, set.X, set.Graph)
		var ours, random, saliency, normalised fidelities
		for target := range tested {
			// Ten edges must be a choice, and the slopes below cost a forward pass each.
			if n := len(prune(set.X.Rows, set.Graph, target).from); n <= 20 || n > 150 {
				continue
			}
			class := slices.Index(predicted.Row(target), slices.Max(predicted.Row(target)))
			got, err := Edges(t.Context(), m, set.X, set.Graph, target, class, Options{Threads: 1})
			require.NoError(t, err)
			require.InDelta(t, predicted.Row(target)[class], got.Base+floats.Sum(got.Values), 1e-5)
			ours.add(got.FidelityPlus, got.FidelityMinus)

			game, err := NewGame(m, set.X, set.Graph, target, class, Options{Threads: 1})
			require.NoError(t, err)
			add := func(to *fidelities, support []float64) {
				plus, minus, err := game.fidelity(t.Context(), support)
				require.NoError(t, err)
				to.add(plus, minus)
			}
			for range 20 {
				drawn := make([]float64, len(got.Edges))
				for i := range drawn {
					drawn[i] = r.NormFloat64()
				}
				add(&random, drawn)
			}
			// The other class's probability has the same slopes but for the sign, and does not round to 1.
			slopes, full := make([]float64, len(got.Edges)), reference.probability(target, 1-class, nil)
			for masks, to := range map[bool]*fidelities{true: &saliency, false: &normalised} {
				reference.masks = masks
				for i, e := range got.Edges {
					slopes[i] = reference.probability(target, 1-class, map[dataset.Edge]float64{e: 1e-4}) - full
				}
				add(to, slopes)
			}
		}
		require.Greater(t, len(ours.plus), 30)
		t.Logf("plus and minus over %d nodes: %.4f %.4f; random %.4f %.4f", len(ours.plus), mean(ours.plus), mean(ours.minus), mean(random.plus), mean(random.minus))
		require.Greater(t, mean(ours.plus), max(mean(random.plus), mean(saliency.plus), mean(normalised.plus)))
		require.Less(t, mean(ours.minus), mean(random.minus)/4)
		for name, theirs := range map[string]fidelities{"saliency": saliency, "saliency through the normalisation": normalised} {
			by, standardError := excess(ours.minus, theirs.minus)
			t.Logf("%s: %.4f %.4f; our minus is above it by %.5f ± %.5f", name, mean(theirs.plus), mean(theirs.minus), by, standardError)
			require.Less(t, by, 4*standardError, name)
		}
		// A slope is close to what fidelity minus measures, and for a GAT it often does better there.
		if kind == nets.GCN {
			require.Less(t, mean(ours.minus), mean(saliency.minus))
		}
	})
}
