package evaluate

import (
	"context"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/services/trainer/dataset"
)

const blobCount = 4

// blobs puts row i in cluster i%blobCount. Its columns differ in scale, and some values are missing.
func blobs(rows, cols int) dataset.Matrix {
	random, x := rand.New(rand.NewPCG(3, 4)), dataset.NewMatrix(rows, cols)
	for i := range rows {
		for col := range cols {
			v := random.NormFloat64()
			if col%blobCount == i%blobCount {
				v += 5
			}
			if random.IntN(100) == 0 {
				v = math.NaN()
			}
			x.Row(i)[col] = float32(v * math.Pow(10, float64(col%9)))
		}
	}
	return x
}

func TestTSNEKeepsClustersApart(t *testing.T) {
	t.Parallel()
	x := blobs(200, 20)
	layout, err := TSNE(t.Context(), x, 1)
	require.NoError(t, err)
	for i := range x.Rows {
		nearest, least := -1, float32(math.Inf(1))
		for j := range x.Rows {
			if d := squaredDistance(layout.Row(i), layout.Row(j)); j != i && d < least {
				nearest, least = j, d
			}
		}
		require.Equal(t, i%blobCount, nearest%blobCount)
	}
	again, err := TSNE(t.Context(), x, 1)
	require.NoError(t, err)
	require.Equal(t, layout, again)
}

func TestTSNEOfFewOrEqualRows(t *testing.T) {
	t.Parallel()
	for _, x := range []dataset.Matrix{blobs(0, 3), blobs(1, 3), blobs(2, 3), blobs(5, 3), dataset.NewMatrix(120, 3), dataset.NewMatrix(9, 0)} {
		layout, err := TSNE(t.Context(), x, 1)
		require.NoError(t, err)
		require.Len(t, layout.Data, 2*x.Rows)
		for _, v := range layout.Data {
			require.True(t, math.Abs(float64(v)) < 1e4, v)
		}
	}
}

func TestTSNEStops(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := TSNE(ctx, blobs(9, 3), 1)
	require.ErrorIs(t, err, context.Canceled)
	_, err = TSNE(t.Context(), dataset.NewMatrix(MaxTSNERows+1, 1), 1)
	require.ErrorContains(t, err, "at most 10000 rows")
}

func BenchmarkTSNE(b *testing.B) {
	x := blobs(1000, 166)
	for b.Loop() {
		_, err := TSNE(b.Context(), x, 1)
		require.NoError(b, err)
	}
}
