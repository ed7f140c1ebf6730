package evaluate

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/internal/render"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer/dataset"
)

// reference is what bench/peers/evaluation_reference.py prints.
type reference struct {
	Scores []struct {
		Y, Steps         []int32
		P                []float32
		Metrics, StepF1  []float64
		Classes, ROC, PR [][]float64
		Confusion        [][]int64
	}
	McNemar []struct {
		A, B int
		P    float64
	}
}

func readReference(t *testing.T) (r reference) {
	data, err := os.ReadFile("testdata/reference.json")
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(data, &r))
	require.Len(t, r.Scores, 2)
	require.NotEmpty(t, r.McNemar)
	return r
}

func near(t *testing.T, want []float64, got ...float64) {
	t.Helper()
	require.Len(t, got, len(want))
	require.InDeltaSlice(t, want, got, 1e-12)
}

func TestScoreAgreesWithScikitLearn(t *testing.T) {
	t.Parallel()
	for _, want := range readReference(t).Scores {
		classes := len(want.Classes)
		e := Score(want.Y, dataset.Matrix{Rows: len(want.Y), Cols: classes, Data: want.P}, make([]string, classes), want.Steps)
		m := e.Metrics
		near(t, want.Metrics, *m.Precision, *m.Recall, *m.MacroF1, *m.RocAuc, *m.PrAuc, *m.Accuracy)
		for i, c := range e.Classes {
			near(t, want.Classes[i], *c.Precision, *c.Recall, *c.F1, *c.F1Low, *c.F1High)
			require.Equal(t, want.Confusion[i], e.Confusion[i].Predicted)
		}
		near(t, want.StepF1, *e.Steps[0].F1, *e.Steps[1].F1, *e.Steps[2].F1)
		if classes > 2 {
			require.Nil(t, m.IllicitF1)
			continue
		}
		near(t, want.Classes[1][2:], *m.IllicitF1, *m.F1Low, *m.F1High)
		near(t, slices.Concat(want.ROC...), slices.Concat(e.Roc.X, e.Roc.Y)...)
		near(t, slices.Concat(want.PR...), slices.Concat(e.Pr.X[1:], e.Pr.Y[1:])...)
	}
}

func TestMcNemarAgreesWithSciPy(t *testing.T) {
	t.Parallel()
	for _, want := range readReference(t).McNemar {
		y := append(make([]int32, want.A+want.B), 0, 0, 0, dataset.Unlabelled)
		a := slices.Concat(make([]int32, want.A), slices.Repeat([]int32{1}, want.B), []int32{0, 0, 1, 0})
		b := slices.Concat(slices.Repeat([]int32{1}, want.A), make([]int32, want.B), []int32{0, 0, 2, 1})
		m := McNemar(y, a, b)
		require.Equal(t, []int64{2, int64(want.A), int64(want.B), 1}, []int64{m.BothRight, m.OnlyARight, m.OnlyBRight, m.BothWrong})
		require.InEpsilon(t, want.P, m.PValue, 1e-8)
	}
	require.Equal(t, 1.0, McNemar(nil, nil, nil).PValue)
}

func scoreIllicit(y []int32, illicit []float32, steps []int32) *assayv1.Evaluation {
	p := dataset.NewMatrix(len(y), 2)
	for i, v := range illicit {
		p.Row(i)[0], p.Row(i)[1] = 1-v, v
	}
	return Score(y, p, dataset.IllicitClasses, steps)
}

func TestUndefinedFiguresAreNull(t *testing.T) {
	t.Parallel()
	e := scoreIllicit([]int32{0, 0, dataset.Unlabelled}, []float32{0.1, 0.2, 0.9}, nil)
	require.JSONEq(t, `{"illicit_f1": null, "precision": null, "recall": null, "macro_f1": 1, "roc_auc": null, "pr_auc": null,
		"accuracy": 1, "f1_low": null, "f1_high": null}`, string(render.JSON(nil, e.Metrics)))
	require.Nil(t, e.Roc)
	require.Nil(t, scoreIllicit(nil, nil, nil).Metrics.Accuracy)
}

func TestAModelIsSetBesideTheBaseline(t *testing.T) {
	t.Parallel()
	e := scoreIllicit([]int32{0, 0, 0, 1}, []float32{0.1, 0.2, 0.3, float32(math.NaN())}, nil)
	b := e.Baseline
	near(t, []float64{0.4, 0.25, 1, 3.0 / 7, 0.5, 0.25, 0.75}, *b.IllicitF1, *b.Precision, *b.Recall, *b.MacroF1, *b.RocAuc, *b.PrAuc, *b.Accuracy)
	near(t, []float64{0, 0}, *e.Metrics.IllicitF1, *e.Metrics.RocAuc)
	require.Nil(t, e.Metrics.Precision)
	require.Contains(t, e.Notes[0], "not numbers")
	require.Contains(t, e.Notes[1], "no better than the 0.400")
}

// manyScores has a row at each of 20,000 heights.
func manyScores() *assayv1.Evaluation {
	const rows = 20_000
	random, y, scores, heights := rand.New(rand.NewPCG(1, 2)), make([]int32, rows), make([]float32, rows), make([]int32, rows)
	for i := range y {
		y[i], heights[i] = int32(random.IntN(10)/9), int32(800_000+i)
		scores[i] = float32(1 / (1 + math.Exp(2-2.5*float64(y[i])-random.NormFloat64())))
	}
	return scoreIllicit(y, scores, heights)
}

func TestCurvesAreThinnedAndHeightsBinned(t *testing.T) {
	t.Parallel()
	e := manyScores()
	for curve, want := range map[*assayv1.Curve]float64{e.Roc: *e.Metrics.RocAuc, e.Pr: *e.Metrics.PrAuc} {
		require.LessOrEqual(t, len(curve.X), curvePoints+2)
		var area float64
		for i := 1; i < len(curve.X); i++ {
			area += (curve.X[i] - curve.X[i-1]) * (curve.Y[i] + curve.Y[i-1]) / 2
		}
		require.InDelta(t, want, area, 0.002)
	}
	require.Len(t, e.Steps, stepBins)
	for i, step := range e.Steps {
		require.Equal(t, []int{800_000 + 1000*i, 800_999 + 1000*i, 1000}, []int{int(step.First), int(step.Last), int(step.Rows)})
	}
}
