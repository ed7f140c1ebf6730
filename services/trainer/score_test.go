package trainer

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/services/trainer/dataset"
)

func TestATieIsNoFinding(t *testing.T) {
	t.Parallel()
	var got tally
	got.add(func(row int) uint64 { return uint64(row) }, dataset.Matrix{Rows: 3, Cols: 2, Data: []float32{0.75, 0.25, 0.5, 0.5, 0.25, 0.75}})
	require.Equal(t, tally{Rows: 3, Flagged: 1, Top: []scored{{2, 0.75}}}, got)
}
