package shapley

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"

	"github.com/assay-btc/assay/services/explainer/shapley/brute"
	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/learn"
	"github.com/assay-btc/assay/services/trainer/nn/nets"
)

// network learns that class 1 is a high column 5. It takes a missing value as 3.
func network(t testing.TB, columns int) (predict func(dataset.Matrix) dataset.Matrix, x dataset.Matrix) {
	random := rand.New(rand.NewPCG(5, 6))
	p := learn.Problem{X: dataset.NewMatrix(1000, columns), Y: make([]int32, 1000), Classes: 2}
	for i := range p.X.Data {
		if p.X.Data[i] = float32(random.NormFloat64()); i%columns == 5 && p.X.Data[i] > 0 {
			p.Y[i/columns] = 1
		}
	}
	s := nets.Defaults("mlp")
	s.Epochs = 30
	m, err := nets.Train(t.Context(), "mlp", p, s, learn.Run{Seed: 1})
	require.NoError(t, err)
	return func(rows dataset.Matrix) dataset.Matrix {
		if slices.ContainsFunc(rows.Data, func(v float32) bool { return v != v }) {
			rows.Data = slices.Clone(rows.Data)
			for i, v := range rows.Data {
				if v != v {
					rows.Data[i] = 3
				}
			}
		}
		return m.Predict(rows, dataset.Graph{})
	}, p.X
}

func TestFeaturesEqualBruteForce(t *testing.T) {
	t.Parallel()
	const columns = 10
	predict, x := network(t, columns)
	row, background, nan := x.Row(100), x.Slice(0, 7), float32(math.NaN())
	row[0], row[1], row[2], background.Row(3)[3] = nan, 2, nan, nan
	for i := range background.Rows {
		background.Row(i)[0], background.Row(i)[1] = nan, 2
	}
	want := brute.Values(columns, func(set int) (mean float64) {
		rows := background
		rows.Data = slices.Clone(rows.Data)
		for i := range rows.Data {
			if set>>(i%columns)&1 == 1 {
				rows.Data[i] = row[i%columns]
			}
		}
		for p, i := predict(rows), 0; i < p.Rows; i++ {
			mean += float64(p.Row(i)[1]) / float64(p.Rows)
		}
		return mean
	})
	r, err := Features(t.Context(), predict, 1, row, background, 10_000, 1)
	require.NoError(t, err)
	require.True(t, r.Exact)
	require.Equal(t, 1<<(columns-2)-2, r.Samples, "two columns equal the background's")
	require.InDeltaSlice(t, want, r.Values, 1e-6)

	r, err = Features(t.Context(), predict, 1, row, x.Slice(100, 101), 0, 1)
	require.NoError(t, err)
	require.Equal(t, Result{r.Prediction, r.Prediction, make([]float64, columns), make([]float64, columns), 0, true}, r)

	_, err = Features(t.Context(), predict, 2, row, background, 100, 1)
	require.ErrorContains(t, err, "no class 2")
	_, err = Features(t.Context(), predict, 1, row[1:], background, 100, 1)
	require.ErrorContains(t, err, "9 columns and the background has 10")
	_, err = Features(t.Context(), predict, 1, row, x.Slice(0, 0), 100, 1)
	require.ErrorContains(t, err, "no background")
}

func TestTheDecidingFeatureRanksFirst(t *testing.T) {
	t.Parallel()
	predict, x := network(t, 70)
	for i := 100; i < 104; i++ {
		row := x.Slice(i, i+1)
		row.Data[5] = float32(i%2*4 - 2)
		r, err := Features(t.Context(), predict, i%2, row.Data, x.Slice(0, 16), 600, 1)
		require.NoError(t, err)
		require.Equal(t, 5, floats.MaxIdx(r.Values))
		require.InDelta(t, predict(row).Data[i%2], r.Base+floats.Sum(r.Values), 1e-6)
	}
}

func BenchmarkFeatures(b *testing.B) {
	predict, x := network(b, 170)
	for b.Loop() {
		_, err := Features(b.Context(), predict, 1, x.Row(100), x.Slice(0, 32), 10_000, 1)
		require.NoError(b, err)
	}
}
