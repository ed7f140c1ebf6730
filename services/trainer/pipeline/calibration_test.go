package pipeline

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/evaluate"
)

// overconfident states three times the true log-odds of two classes, and leaves the last class nothing.
func overconfident(seed uint64) (dataset.Matrix, []int32) {
	random, p, y := rand.New(rand.NewPCG(seed, 0)), dataset.NewMatrix(3000, 3), make([]int32, 3000)
	for row := range y {
		odds := 2 * random.NormFloat64()
		if random.Float64() < 1/(1+math.Exp(-odds)) {
			y[row] = 1
		}
		copy(p.Row(row), []float32{float32(1 / (1 + math.Exp(3*odds))), float32(1 / (1 + math.Exp(-3*odds)))})
	}
	return p, y
}

func TestCalibrationMendsOverconfidence(t *testing.T) {
	t.Parallel()
	m := &Model{Calibration: Calibrate(overconfident(1))}
	require.InDelta(t, 1./3, m.Calibration.Slope, 0.06)
	p, y := overconfident(2)
	require.Greater(t, evaluate.Answers(y, p, 0).GetCalibrationError(), 0.1)
	require.Less(t, evaluate.Answers(y, m.Calibrated(p), 0).GetCalibrationError(), 0.03)
	require.Equal(t, evaluate.Predicted(p), evaluate.Predicted(m.Calibrated(p)))
}
