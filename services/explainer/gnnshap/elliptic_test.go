package gnnshap

import (
	"context"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"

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

func TestFidelityOnTheRealTimeStep(t *testing.T) {
	eachKind(t, func(t *testing.T, kind string, r *rand.Rand) {
		m, set, tested := trainOnElliptic(t, kind)
		predicted, reference := m.Predict(set.X, set.Graph), newNaive(m, set.X, set.Graph)
		var nodes float64
		var ours, random, saliency, normalised [2]float64
		for target := range tested {
			// Ten edges must be a choice, and the slopes below cost a forward pass each.
			if n := len(prune(set.X.Rows, set.Graph, target).from); n <= 2*topEdges || n > 150 {
				continue
			}
			class := slices.Index(predicted.Row(target), slices.Max(predicted.Row(target)))
			got, err := Edges(t.Context(), m, set.X, set.Graph, target, class, Options{Threads: 1})
			require.NoError(t, err)
			require.InDelta(t, predicted.Row(target)[class], got.Base+floats.Sum(got.Values), 1e-5)
			nodes, ours[0], ours[1] = nodes+1, ours[0]+got.FidelityPlus, ours[1]+got.FidelityMinus

			game, err := NewGame(m, set.X, set.Graph, target, class, Options{Threads: 1})
			require.NoError(t, err)
			add := func(sums *[2]float64, support []float64, share float64) {
				plus, minus, err := game.fidelity(t.Context(), support)
				require.NoError(t, err)
				sums[0], sums[1] = sums[0]+share*plus, sums[1]+share*minus
			}
			for range 20 {
				drawn := make([]float64, len(got.Edges))
				for i := range drawn {
					drawn[i] = r.NormFloat64()
				}
				add(&random, drawn, 1.0/20)
			}
			// The other class's probability has the same slopes but for the sign, and does not round to 1.
			slopes, full := make([]float64, len(got.Edges)), reference.probability(target, 1-class, nil)
			for masks, sums := range map[bool]*[2]float64{true: &saliency, false: &normalised} {
				reference.masks = masks
				for i, e := range got.Edges {
					slopes[i] = reference.probability(target, 1-class, map[dataset.Edge]float64{e: 1e-4}) - full
				}
				add(sums, slopes, 1)
			}
		}
		for _, sums := range []*[2]float64{&ours, &random, &saliency, &normalised} {
			floats.Scale(1/nodes, sums[:])
		}
		t.Logf("plus and minus over %.0f nodes: %.4f; random %.4f; saliency %.4f, or through the normalisation %.4f", nodes, ours, random, saliency, normalised)
		require.Greater(t, nodes, 30.0)
		require.Greater(t, ours[0], max(random[0], saliency[0], normalised[0]))
		require.Less(t, ours[1], random[1]/4)
		// A slope is close to what fidelity minus measures, and for a GAT it often does better there.
		if kind == nets.GCN {
			require.Less(t, ours[1], saliency[1])
		}
	})
}
