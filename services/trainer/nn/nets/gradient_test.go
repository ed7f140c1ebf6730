package nets

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// checkSlope compares a gradient's length with the slope of f along it. A step
// may cross a ReLU's corner or drown in rounding, so the best of four counts.
func checkSlope(t *testing.T, name string, values, gradient []float32, f func() float32) {
	t.Helper()
	require.Len(t, gradient, len(values), name)
	var length float64
	for _, g := range gradient {
		length = math.Hypot(length, float64(g))
	}
	start, miss := slices.Clone(values), math.Inf(1)
	at := func(step float64) float64 {
		defer copy(values, start)
		for i, g := range gradient {
			values[i] += float32(step * float64(g) / length)
		}
		return float64(f())
	}
	for _, step := range []float64{0.03, 0.01, 0.002, 0.0003} {
		miss = min(miss, math.Abs((at(step)-at(-step))/(2*step)-length))
	}
	require.Less(t, miss, 0.01*length+1e-5, name)
}

func TestGradientsAreTheSlopesOfTheLoss(t *testing.T) {
	t.Parallel()
	for _, kind := range anyWidth {
		p, err := prepare(kind, example(1, 130))
		require.NoError(t, err)
		run := &training{kind: kind, s: Defaults(kind)}
		run.s.Dropout = 0.3
		require.NoError(t, run.shape(p))
		loss := func() float32 {
			run.tape.Begin(1, 2)
			return run.backward(p, p.X, p.Y)
		}
		for name, w := range run.model.weights {
			if loss(); !strings.Contains(name, "running") {
				checkSlope(t, kind+" "+name, w.F32, slices.Clone(run.tape.Weight(name).Gradient), loss)
			}
		}
		if m := run.model; kind != Autoencoder {
			checkSlope(t, kind+" input", p.X.Data, m.Gradient(p.X, p.Graph, 5, 2).Data, func() float32 { return m.Predict(p.X, p.Graph).Row(5)[2] })
		}
	}
}
