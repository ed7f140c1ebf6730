package rows

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/services/trainer/dataset"
)

func TestOneRowGetsOnlyItsNeighbourhood(t *testing.T) {
	t.Parallel()
	table := OfSet(&dataset.Set{
		X: dataset.Matrix{Rows: 6, Cols: 1, Data: []float32{0, 1, 2, 3, 4, 5}}, Keys: []uint64{10, 11, 12, 13, 14, 15},
		Graph: dataset.Graph{Edges: []dataset.Edge{{From: 0, To: 1}, {From: 2, To: 1}, {From: 2, To: 3}, {From: 3, To: 4}, {From: 5, To: 3}}},
	}, 1)
	got, err := table.Around(t.Context(), []uint64{11}, Reach{Hops: 2})
	require.NoError(t, err)
	require.Equal(t, []uint64{11, 10, 12, 13}, got.Keys)
	require.Equal(t, []float32{1, 0, 2, 3}, got.X.Data)
	require.Equal(t, dataset.Graph{Edges: []dataset.Edge{{From: 1, To: 0}, {From: 2, To: 0}, {From: 2, To: 3}}, Outside: []int32{0, 0, 0, 2}}, got.Graph)
}
