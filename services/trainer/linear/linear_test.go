package linear

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/diff/fd"

	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/learn"
	"github.com/assay-btc/assay/services/trainer/weights"
)

// draw makes rows of a constant column and three normal ones, and draws each
// row's class from the softmax of its scores. It also returns those chances.
func draw(rows int, seed uint64, scores func(a, b float64) []float64) (p learn.Problem, chances []float64) {
	random := rand.New(rand.NewPCG(seed, 0))
	p.X, p.Classes = dataset.NewMatrix(rows, 4), len(scores(0, 0))
	for row := range rows {
		a, b := random.NormFloat64(), random.NormFloat64()
		narrow(p.X.Row(row), []float64{1, a, b, random.NormFloat64()})
		shares, class := scores(a, b), 0
		learn.Probabilities(shares)
		for u := random.Float64(); class < p.Classes-1 && u > shares[class]; class++ {
			u -= shares[class]
		}
		p.Y, chances = append(p.Y, int32(class)), append(chances, shares...)
	}
	return p, chances
}

func slope(a, b float64) []float64  { return []float64{0, 3*a - b - 1} }
func wedges(a, b float64) []float64 { return []float64{0, 3 * a, b - 2*a} }
func ring(a, b float64) []float64   { return []float64{0, 3 - 4*a*a - b*b/2} }

func small(kind string) Settings {
	s := Defaults(kind)
	s.Epochs, s.Landmarks = 2, min(s.Landmarks, 48)
	return s
}

func train(t *testing.T, kind string, p learn.Problem, run learn.Run) *Model {
	t.Helper()
	m, err := Train(t.Context(), kind, p, small(kind), run)
	require.NoError(t, err)
	return m
}

func TestProbabilitiesAreNearTheTrueOnes(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		kind   string
		scores func(a, b float64) []float64
		within float64
	}{{Logistic, slope, 0.02}, {Logistic, wedges, 0.02}, {SVM, ring, 0.06}, {SVM, wedges, 0.06}} {
		p, _ := draw(3000, 1, c.scores)
		m := train(t, c.kind, p, learn.Run{})
		held, chances := draw(1000, 2, c.scores)
		off := 0.0
		for i, chance := range m.Predict(held.X, dataset.Graph{}).Data {
			off += math.Abs(float64(chance)-chances[i]) / float64(len(chances))
		}
		require.Less(t, off, c.within, c.kind)
		shares := m.Importance()
		require.Equal(t, 1, slices.Index(shares, slices.Max(shares)))
		require.Zero(t, shares[0])
	}
}

func TestGradientsAgreeWithDifferences(t *testing.T) {
	t.Parallel()
	for outputs, scores := range map[int]func(a, b float64) []float64{1: slope, 3: wedges} {
		for _, loss := range []loss{logLoss, squaredHinge} {
			p, chances := draw(600, 3, scores)
			o := objective{x: p.X, y: p.Y, weights: chances[:600], outputs: outputs, loss: loss, c: 0.1}
			w, got := chances[:5*outputs], make([]float64, 5*outputs)
			want := fd.Gradient(nil, func(at []float64) float64 { return o.at(at, got, learn.Run{}) }, w, nil)
			o.at(w, got, learn.Run{})
			require.InDeltaSlice(t, want, got, 1e-5)
		}
	}
}

func TestTheBitsDependOnTheSeedAloneAlsoAfterResumingAndLoading(t *testing.T) {
	t.Parallel()
	p, _ := draw(600, 4, wedges)
	for _, kind := range []string{Logistic, SVM} {
		var states [][]byte
		m := train(t, kind, p, learn.Run{Seed: 5, Threads: 1, Step: func(_, _ int, state func() []byte) error {
			states = append(states, state())
			return nil
		}})
		for _, state := range append(states, nil) {
			require.Equal(t, m.Tensors(), train(t, kind, p, learn.Run{Seed: 5, Threads: 3, Resume: state}).Tensors())
		}
		tensors, err := weights.Decode(m.Tensors().Encode(nil))
		require.NoError(t, err)
		back, err := Load(kind, tensors)
		require.NoError(t, err)
		require.Equal(t, m.Predict(p.X, dataset.Graph{}), back.Predict(p.X, dataset.Graph{}))
		for name, tensor := range tensors {
			tensors[name] = weights.Floats([]float32{float32(math.NaN())})
			_, err := Load(kind, tensors)
			require.Error(t, err, name)
			tensors[name] = tensor
		}
	}
}

func TestClassWeightsMoveALogisticModel(t *testing.T) {
	t.Parallel()
	p := learn.Problem{X: dataset.NewMatrix(4, 1), Y: []int32{0, 0, 0, 1}, Classes: 2, ClassWeights: []float32{1, 9}}
	require.InDelta(t, 0.75, train(t, Logistic, p, learn.Run{}).Predict(p.X, dataset.Graph{}).Data[1], 1e-3)
}

func TestOddRowsGiveASensibleModelOrAnError(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{Logistic, SVM} {
		problem := func(y []int32, x ...float32) learn.Problem {
			return learn.Problem{X: dataset.Matrix{Rows: len(x), Cols: 1, Data: x}, Y: y, Classes: 2}
		}
		for _, p := range []learn.Problem{problem([]int32{0, 1}, -1, 1), problem([]int32{0, 0, 1, 1}, -2, -1, 1, 2)} {
			out := train(t, kind, p, learn.Run{}).Predict(p.X, dataset.Graph{})
			for row, class := range p.Y {
				require.Greater(t, out.Row(row)[class], float32(0.5), kind)
			}
		}
		flat := problem(slices.Repeat([]int32{0, 0, 0, 1}, 6), slices.Repeat([]float32{7}, 24)...)
		require.InDelta(t, 0.25, train(t, kind, flat, learn.Run{}).Predict(flat.X, dataset.Graph{}).Data[1], 0.01)

		_, err := Train(t.Context(), kind, problem([]int32{1, 1}, 1, 2), small(kind), learn.Run{})
		require.ErrorContains(t, err, "one class")
		_, err = Train(t.Context(), kind, problem([]int32{0, 1}, 1, float32(math.Inf(1))), small(kind), learn.Run{})
		require.ErrorContains(t, err, "infinite")
		_, err = Train(t.Context(), kind, flat, Settings{}, learn.Run{})
		require.Error(t, err)
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		_, err = Train(ctx, kind, flat, small(kind), learn.Run{})
		require.ErrorIs(t, err, context.Canceled)
	}
}
