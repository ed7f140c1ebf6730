package treeshap

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"

	"github.com/assay-btc/assay/services/explainer/shapley/brute"
	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/learn"
	"github.com/assay-btc/assay/services/trainer/trees"
)

var kinds = []string{trees.Boosted, trees.Forest, trees.Single}

// trained learns classes that follow column 2, but for a share that is noise. One value in ten of the other columns is missing.
func trained(t *testing.T, kind string, rows, columns, classes int, noise float64) (*trees.Model, dataset.Matrix) {
	random := rand.New(rand.NewPCG(uint64(columns), uint64(classes)))
	p := learn.Problem{X: dataset.NewMatrix(rows, columns), Y: make([]int32, rows), Classes: classes}
	for i := range p.X.Data {
		if p.X.Data[i] = random.Float32(); i%columns != 2 && random.IntN(10) == 0 {
			p.X.Data[i] = float32(math.NaN())
		}
	}
	for row := range p.Y {
		if p.Y[row] = int32(p.X.Row(row)[2] * float32(classes)); random.Float64() < noise {
			p.Y[row] = random.Int32N(int32(classes))
		}
	}
	s := trees.Defaults(kind)
	s.Trees = min(s.Trees, 6)
	m, err := trees.Train(t.Context(), kind, p, s, learn.Run{Seed: 1})
	require.NoError(t, err)
	return m, p.X
}

// expected is a class's score when only a set of the columns is known.
func expected(m *trees.Model, row []float32, class, set int) float64 {
	var below func(t trees.Tree, n trees.Node) float64
	below = func(t trees.Tree, n trees.Node) (score float64) {
		for _, term := range t.Terms[n.From:n.To] {
			if int(term.Class) == class {
				score += float64(term.Value)
			}
		}
		if n.Leaf() {
			return score
		}
		if set>>n.Column&1 == 1 {
			return below(t, t.Nodes[n.Child(row)])
		}
		l, r := t.Nodes[n.Left], t.Nodes[n.Left+1]
		return (float64(l.Cover)*below(t, l) + float64(r.Cover)*below(t, r)) / float64(n.Cover)
	}
	score := float64(m.Base[class])
	for _, t := range m.Trees {
		score += below(t, t.Nodes[0])
	}
	return score
}

func TestValuesEqualBruteForce(t *testing.T) {
	t.Parallel()
	for _, kind := range kinds {
		for _, columns := range []int{3, 12} {
			m, x := trained(t, kind, 400, columns, 2, 0.6)
			for class := range 2 {
				base, values, err := New(m).Values(t.Context(), x.Slice(3*class, 3*class+3), class)
				require.NoError(t, err)
				for row, got := range values {
					worth := func(set int) float64 {
						score := expected(m, x.Row(3*class+row), class, set)
						if kind == trees.Boosted {
							score -= expected(m, x.Row(3*class+row), 1-class, set)
						}
						return score
					}
					require.InDelta(t, worth(0), base, 1e-12, kind)
					require.InDeltaSlice(t, brute.Values(columns, worth), got, 1e-12, kind)
				}
			}
		}
	}
}

func TestValuesAddUpToThePrediction(t *testing.T) {
	t.Parallel()
	for _, kind := range kinds {
		for _, classes := range []int{2, 4} {
			m, x := trained(t, kind, 1500, 60, classes, 0.9)
			x = x.Slice(0, 30)
			x.Row(0)[2], x.Row(1)[2], x.Row(2)[2] = float32(math.Inf(1)), float32(math.Inf(-1)), float32(math.NaN())
			e, want := New(m), m.Predict(x, dataset.Graph{})
			for class := range classes {
				base, values, err := e.Values(t.Context(), x, class)
				require.NoError(t, err)
				for row, own := range values {
					from := base
					if e.Scale() == ScaleLogOdds {
						from, own = Probability(base, own)
					}
					require.InDelta(t, want.Row(row)[class], from+floats.Sum(own), 1e-6, kind)
				}
				_, alone, err := e.Values(t.Context(), x.Slice(29, 30), class)
				require.NoError(t, err)
				require.Equal(t, values[29], alone[0])
			}
		}
	}
}

// The tree gives 1 only if all of its 200 columns are high, so they share alike.
func TestDepthCostsNoAccuracy(t *testing.T) {
	t.Parallel()
	const depth = 200
	tree := trees.Tree{Nodes: []trees.Node{{}}, Terms: []trees.Term{{Class: 0, Value: 1}, {Class: 1, Value: 1}}}
	for column := range int32(depth) {
		tree.Nodes[2*column] = trees.Node{Left: 2*column + 1, Column: column, Cover: 1}
		tree.Nodes = append(tree.Nodes, trees.Node{Cover: 1, To: 1}, trees.Node{Cover: 1, From: 1, To: 2})
	}
	m := &trees.Model{Kind: trees.Single, Columns: depth, Base: make([]float32, 2), Trees: []trees.Tree{tree}}
	_, values, err := New(m).Values(t.Context(), dataset.Matrix{Rows: 1, Cols: depth, Data: slices.Repeat([]float32{1}, depth)}, 1)
	require.NoError(t, err)
	require.InDeltaSlice(t, slices.Repeat([]float64{1.0 / depth}, depth), values[0], 1e-12)
}

func TestTheDecidingColumnRanksFirst(t *testing.T) {
	t.Parallel()
	for _, kind := range kinds {
		for _, classes := range []int{2, 3} {
			m, x := trained(t, kind, 2000, 6, classes, 0)
			_, values, err := New(m).Values(t.Context(), x.Slice(0, 100), classes-1)
			require.NoError(t, err)
			for row, own := range values {
				if x.Row(row)[2] > 0.75 {
					require.Equal(t, 2, floats.MaxIdx(own), kind)
				} else if x.Row(row)[2] < 0.25 {
					require.Equal(t, 2, floats.MinIdx(own), kind)
				}
			}
		}
	}
}

func TestProbabilityHoldsAtTheExtremes(t *testing.T) {
	t.Parallel()
	base, values := Probability(0, []float64{2, -2})
	require.Equal(t, []float64{0.5, 0.5, -0.5}, append([]float64{base}, values...))
	base, values = Probability(-1000, []float64{1500, 500})
	require.InDeltaSlice(t, []float64{0, 0.75, 0.25}, append([]float64{base}, values...), 1e-12)
}

func TestALeafAloneAndRefusals(t *testing.T) {
	t.Parallel()
	leaf := trees.Tree{Nodes: []trees.Node{{Cover: 1, To: 1}}, Terms: []trees.Term{{Class: 1, Value: 1}}}
	e := New(&trees.Model{Kind: trees.Single, Columns: 2, Base: make([]float32, 2), Trees: []trees.Tree{leaf}})
	base, values, err := e.Values(t.Context(), dataset.NewMatrix(1, 2), 1)
	require.NoError(t, err)
	require.Equal(t, []float64{1, 0, 0}, append([]float64{base}, values[0]...))
	_, values, err = e.Values(t.Context(), dataset.NewMatrix(0, 2), 1)
	require.NoError(t, err)
	require.Empty(t, values)
	_, _, err = e.Values(t.Context(), dataset.NewMatrix(1, 3), 1)
	require.ErrorContains(t, err, "3 columns and the model takes 2")
	_, _, err = e.Values(t.Context(), dataset.NewMatrix(1, 2), 2)
	require.ErrorContains(t, err, "no class 2")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, _, err = e.Values(ctx, dataset.NewMatrix(1, 2), 1)
	require.ErrorIs(t, err, context.Canceled)
}
