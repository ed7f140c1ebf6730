package evaluate

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/services/trainer/dataset"
)

func TestAnswers(t *testing.T) {
	t.Parallel()
	a := Answers([]int32{0, 0, 1, 0}, dataset.Matrix{Rows: 4, Cols: 3, Data: []float32{1, 0, 0, 0, 1, 0, 0.25, 0.5, 0, 0.5, 0, 0}}, 0.8)
	require.InDelta(t, 0.5, a.GetUnknownShare(), 1e-9)
	require.InDelta(t, 0.5, a.GetAccuracy(), 1e-9)
	require.InDelta(t, 0.5, a.GetCalibrationError(), 1e-9, "one band is too sure by a half, and one too unsure")
	require.EqualValues(t, 2, a.GetClassesTested())
}
