package elliptic

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/internal/realdata"
	"github.com/assay-btc/assay/services/trainer/dataset"
)

func TestRealStep(t *testing.T) {
	t.Parallel()
	set, recovered, err := Recover(t.Context(), realdata.Path(t, "elliptic"))
	require.NoError(t, err)
	require.Equal(t, slices.Repeat([]int32{30}, 2483), set.Steps)
	require.Len(t, set.Columns, 166)
	require.Equal(t, []float32{30, -0.165769786, 0.033025533}, set.X.Row(0)[:3])
	classes := map[int32]int{}
	for _, y := range set.Y {
		classes[y]++
	}
	require.Equal(t, map[int32]int{dataset.Illicit: 83, dataset.Licit: 441, dataset.Unlabelled: 1959}, classes)
	require.GreaterOrEqual(t, len(set.Graph.Edges), 2482, "a step is connected")

	for _, r := range recovered {
		for q := Inputs; q < quantities; q++ {
			require.InDelta(t, math.Round(r[q].Value), r[q].Value, 2e-5, Scales[q].Name)
		}
		require.InDelta(t, math.Round(r[Fee].Value), r[Fee].Value, r[Fee].Error+0.001)
		require.LessOrEqual(t, r[DistinctInputs].Whole(), r[Inputs].Whole())
		require.LessOrEqual(t, r[DistinctOutputs].Whole(), r[Outputs].Whole())
	}
}
