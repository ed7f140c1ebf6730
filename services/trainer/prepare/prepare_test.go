package prepare

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/weights"
)

var nan, inf = float32(math.NaN()), float32(math.Inf(1))

func TestColumnsAreFittedOnTheGivenRowsAlone(t *testing.T) {
	t.Parallel()
	x := dataset.Matrix{Rows: 5, Cols: 4, Data: []float32{
		0, nan, 1, 7,
		2, nan, inf, 7,
		4, 1, 3, 7,
		8, 1, 9, 7,
		nan, 1, -7, 9,
	}}
	c := Fit(x, []int32{0, 1, 2, 3}, MinMax)
	require.Equal(t, []string{"a", "c", "d", "c_missing"}, c.Names([]string{"a", "b", "c", "d"}))
	want := []float32{
		0, 0, 0, 0,
		0.25, 0.25, 0, 1,
		0.5, 0.25, 0, 0,
		1, 1, 0, 0,
		0.5, -1, 2, 0,
	}
	require.Equal(t, want, c.Apply(x).Data)

	tensors, err := weights.Decode(c.Tensors().Encode(nil))
	require.NoError(t, err)
	back, err := Load(tensors)
	require.NoError(t, err)
	require.Equal(t, want, back.Apply(x).Data)
	tensors["kept"].I32[0] = 4
	_, err = Load(tensors)
	require.ErrorContains(t, err, "malformed")
}

func TestScalings(t *testing.T) {
	t.Parallel()
	x := dataset.Matrix{Rows: 3, Cols: 1, Data: []float32{-9, 99, 9999}}
	for scaling, want := range map[Scaling][]float32{Standard: {-1, 1, 184.33333}, Log: {-1, 1, 2.33333}} {
		require.InDeltaSlice(t, want, Fit(x, []int32{0, 1}, scaling).Apply(x).Data, 1e-4)
	}
}

func TestEveryValueComesOutFinite(t *testing.T) {
	t.Parallel()
	odd, random := []float32{0, 1, nan, -inf, math.MaxFloat32, -math.MaxFloat32, math.SmallestNonzeroFloat32}, rand.New(rand.NewPCG(1, 0))
	x := dataset.NewMatrix(8, 500)
	for i := range x.Data {
		x.Data[i] = odd[random.IntN(len(odd))]
	}
	for _, scaling := range []Scaling{Standard, MinMax, Log} {
		for _, rows := range [][]int32{nil, {0}, {0, 1, 2}} {
			c, err := Load(Fit(x, rows, scaling).Tensors())
			require.NoError(t, err)
			require.False(t, slices.ContainsFunc(c.Apply(x).Data, func(v float32) bool { return !present(v) }))
		}
	}
}

func TestClassWeightsEvenOutTheClasses(t *testing.T) {
	t.Parallel()
	require.Equal(t, []float32{0.625, 1, 2.5}, ClassWeights([]int32{0, 0, 2, dataset.Unlabelled, 0, 0}, 3))
}

func TestSMOTEMixesNearRowsOfOneClass(t *testing.T) {
	t.Parallel()
	// Class 1 lies on a circle, class 2 is one row, and class 3 has none.
	x, y := dataset.NewMatrix(4201, 3), slices.Concat(make([]int32, 3000), slices.Repeat([]int32{1}, 1200), []int32{2})
	for row := 3000; row < x.Rows; row++ {
		copy(x.Row(row), []float32{float32(math.Sin(float64(row))), float32(math.Cos(float64(row))), nan})
	}
	more, labels := SMOTE(x, y, 4, 1)
	require.Equal(t, slices.Concat(y, slices.Repeat([]int32{1}, 1800), slices.Repeat([]int32{2}, 2999)), labels)
	distinct := map[float32]bool{}
	for row := 3000; row < more.Rows; row++ {
		made := more.Row(row)
		require.InDelta(t, 1, math.Hypot(float64(made[0]), float64(made[1])), 0.001)
		require.False(t, present(made[2]))
		distinct[made[0]] = true
	}
	require.Greater(t, len(distinct), 2500)
	again, _ := SMOTE(x, y, 4, 1)
	require.Equal(t, more.Row(5000)[:2], again.Row(5000)[:2])
}
