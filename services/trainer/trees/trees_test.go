package trees

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/learn"
	"github.com/assay-btc/assay/services/trainer/weights"
)

var (
	kinds    = []string{Boosted, Forest, Single}
	nan, inf = float32(math.NaN()), float32(math.Inf(1))
)

// stripes has its class in column 2, missing for class 0. Column 0 is constant,
// and the others are noise with some odd values.
func stripes(rows, classes int, seed uint64) learn.Problem {
	random := rand.New(rand.NewPCG(seed, 0))
	p := learn.Problem{X: dataset.NewMatrix(rows, 11), Classes: classes}
	for i := range rows {
		row, class := p.X.Row(i), random.IntN(classes)
		for column := 1; column < len(row); column++ {
			if row[column] = float32(random.NormFloat64()); random.IntN(10) == 0 {
				row[column] = []float32{nan, inf, -inf, 0, math.MaxFloat32}[random.IntN(5)]
			}
		}
		if row[2] = float32(class - classes/2); class == 0 {
			row[2] = nan
		}
		p.Y = append(p.Y, int32(class))
	}
	return p
}

// noisy relabels a fifth of the rows, so that trees grow large.
func noisy(p learn.Problem) learn.Problem {
	for row := 0; row < len(p.Y); row += 5 {
		p.Y[row] = int32(row / 5 % p.Classes)
	}
	return p
}

func few(kind string, trees int) Settings {
	s := Defaults(kind)
	s.Trees = min(s.Trees, trees)
	return s
}

func train(t *testing.T, kind string, p learn.Problem, s Settings, run learn.Run) *Model {
	t.Helper()
	m, err := Train(t.Context(), kind, p, s, run)
	require.NoError(t, err)
	return m
}

func accuracy(m *Model, p learn.Problem) float64 {
	out, right := m.Predict(p.X, dataset.Graph{}), 0
	for row, class := range p.Y {
		right += int(one(slices.Index(out.Row(row), slices.Max(out.Row(row))) == int(class)))
	}
	return float64(right) / float64(len(p.Y))
}

func eachCase(t *testing.T, classes []int, test func(t *testing.T, kind string, classes int)) {
	t.Parallel()
	for _, kind := range kinds {
		for _, n := range classes {
			t.Run(fmt.Sprint(kind, n), func(t *testing.T) {
				t.Parallel()
				test(t, kind, n)
			})
		}
	}
}

func TestTheDecidingColumnIsLearntAndRanksFirst(t *testing.T) {
	eachCase(t, []int{2, 5, 180}, func(t *testing.T, kind string, classes int) {
		s := few(kind, 12)
		s.FeatureShare = 1
		m := train(t, kind, stripes(5000, classes, 1), s, learn.Run{})
		require.Greater(t, accuracy(m, stripes(1000, classes, 2)), 0.97)
		shares := m.Importance()
		require.Equal(t, 2, slices.Index(shares, slices.Max(shares)))
		require.Zero(t, shares[0])
	})
}

func TestPredictionsAndCoversFollowTheExportedTrees(t *testing.T) {
	eachCase(t, []int{2, 4}, func(t *testing.T, kind string, classes int) {
		p := noisy(stripes(4500, classes, 3))
		m := train(t, kind, p, few(kind, 5), learn.Run{})
		scores := make([]float64, p.X.Rows*classes)
		for _, tree := range m.Trees {
			covers := make([]float32, len(tree.Nodes))
			for row := range p.X.Rows {
				at := int32(0)
				for covers[0]++; !tree.Nodes[at].Leaf(); covers[at]++ {
					at = tree.Nodes[at].Child(p.X.Row(row))
				}
				for _, term := range tree.Terms[tree.Nodes[at].From:tree.Nodes[at].To] {
					scores[row*classes+int(term.Class)] += float64(term.Value)
				}
			}
			for i, n := range tree.Nodes {
				if kind != Forest || i == 0 {
					require.Equal(t, covers[i], n.Cover)
				} else if !n.Leaf() {
					require.Equal(t, n.Cover, tree.Nodes[n.Left].Cover+tree.Nodes[n.Left+1].Cover)
				}
			}
		}
		for i := range scores {
			if scores[i] += float64(m.Base[i%classes]); kind == Boosted && i%classes == classes-1 {
				learn.Probabilities(scores[i+1-classes : i+1])
			}
		}
		require.InDeltaSlice(t, scores, m.Predict(p.X, dataset.Graph{}).Data, 1e-6)
	})
}

func TestTheBitsDependOnTheSeedAloneAlsoAfterResuming(t *testing.T) {
	eachCase(t, []int{2, 3}, func(t *testing.T, kind string, classes int) {
		p, s := noisy(stripes(5000, classes, 4)), few(kind, 6)
		bits := func(run learn.Run) []byte { return train(t, kind, p, s, run).Tensors().Encode(nil) }
		var states [][]byte
		want := bits(learn.Run{Seed: 9, Threads: 1, Step: func(done, total int, state func() []byte) error {
			states = append(states, state())
			require.Equal(t, [2]int{len(states), s.Trees}, [2]int{done, total})
			return nil
		}})
		require.Equal(t, want, bits(learn.Run{Seed: 9, Threads: 7}))
		require.Equal(t, want, bits(learn.Run{Seed: 9, Threads: 2, Resume: states[len(states)/2]}))
		require.Equal(t, want, bits(learn.Run{Seed: 9, Resume: states[len(states)-1]}))
		require.NotEqual(t, want, bits(learn.Run{Seed: 10}))
	})
}

func TestTheRootIsTheBestOfAllSplits(t *testing.T) {
	t.Parallel()
	for seed := range uint64(20) {
		p := noisy(stripes(40, 2, seed))
		for row := range p.X.Rows {
			p.X.Row(row)[2] = 0
		}
		// With two classes, both criteria lower the labels' squared error.
		score := func(n Node) (sum float64) {
			var rows, ones [2]float64
			for row, class := range p.Y {
				side := n.Child(p.X.Row(row)) - n.Left
				rows[side]++
				ones[side] += float64(class)
			}
			return ones[0]*ones[0]/max(rows[0], 1) + ones[1]*ones[1]/max(rows[1], 1)
		}
		best := 0.0
		for i, v := range p.X.Data {
			if v == v {
				n := Node{Column: int32(i % p.X.Cols), Threshold: v}
				best = max(best, score(n))
				n.MissingLeft = true
				best = max(best, score(n))
			}
		}
		s := Settings{Trees: 1, Leaves: 2, MinRows: 1, Bins: maxBins, FeatureShare: 1}
		require.InDelta(t, best, score(train(t, Single, p, s, learn.Run{}).Trees[0].Nodes[0]), 1e-6)
		s.LearningRate, s.RowShare = 1, 1
		require.InDelta(t, best, score(train(t, Boosted, p, s, learn.Run{}).Trees[0].Nodes[0]), 1e-6)
	}
}

func TestLimitsHold(t *testing.T) {
	eachCase(t, []int{2}, func(t *testing.T, kind string, _ int) {
		p, s := noisy(stripes(1000, 2, 5)), few(kind, 1)
		s.Leaves, s.MinRows, s.FeatureShare = 9, 30, 1
		nodes := train(t, kind, p, s, learn.Run{}).Trees[0].Nodes
		require.Len(t, nodes, 17)
		for _, n := range nodes {
			require.GreaterOrEqual(t, n.Cover, float32(30))
		}
		s.Depth = 2
		require.Len(t, train(t, kind, p, s, learn.Run{}).Trees[0].Nodes, 7)
	})
}

func TestConstantColumnsGiveTheWeightedShares(t *testing.T) {
	eachCase(t, []int{2, 3}, func(t *testing.T, kind string, classes int) {
		p := learn.Problem{X: dataset.NewMatrix(400, 2), Y: slices.Repeat([]int32{0, 0, 0, 1}, 100), Classes: classes}
		p.ClassWeights = []float32{1, 9, 1}[:classes]
		m := train(t, kind, p, few(kind, 50), learn.Run{})
		require.InDeltaSlice(t, []float32{0.25, 0.75, 0}[:classes], m.Predict(p.X, dataset.Graph{}).Row(0), 0.01)
		require.Equal(t, []float64{0, 0}, m.Importance())
	})
}

func TestAHandfulOfRowsIsLearnt(t *testing.T) {
	eachCase(t, []int{2}, func(t *testing.T, kind string, _ int) {
		p := learn.Problem{X: dataset.Matrix{Rows: 6, Cols: 1, Data: []float32{-inf, 1, 2, 3, 4, inf}}, Y: []int32{0, 0, 0, 1, 1, 1}, Classes: 2}
		require.Equal(t, 1.0, accuracy(train(t, kind, p, Defaults(kind), learn.Run{}), p))
	})
}

func TestBadProblemsAndStoppedRunsGiveErrors(t *testing.T) {
	eachCase(t, []int{2}, func(t *testing.T, kind string, _ int) {
		stopped := errors.New("stopped")
		for want, spoil := range map[string]func(*learn.Problem, *Settings, *learn.Run){
			"one class":     func(p *learn.Problem, _ *Settings, _ *learn.Run) { clear(p.Y) },
			"row 3 has":     func(p *learn.Problem, _ *Settings, _ *learn.Run) { p.Y[3] = dataset.Unlabelled },
			"no rows":       func(p *learn.Problem, _ *Settings, _ *learn.Run) { *p = learn.Problem{} },
			"weight":        func(p *learn.Problem, _ *Settings, _ *learn.Run) { p.ClassWeights = []float32{1, nan} },
			"bins":          func(_ *learn.Problem, s *Settings, _ *learn.Run) { s.Bins = 256 },
			"learning_rate": func(_ *learn.Problem, s *Settings, _ *learn.Run) { s.LearningRate = math.NaN() },
			"checkpoint":    func(_ *learn.Problem, _ *Settings, r *learn.Run) { r.Resume = []byte("other") },
			"stopped": func(_ *learn.Problem, _ *Settings, r *learn.Run) {
				r.Step = func(int, int, func() []byte) error { return stopped }
			},
		} {
			p, s, run := stripes(50, 2, 6), Defaults(kind), learn.Run{}
			spoil(&p, &s, &run)
			_, err := Train(t.Context(), kind, p, s, run)
			require.ErrorContains(t, err, want)
		}
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		_, err := Train(ctx, kind, stripes(50, 2, 6), Defaults(kind), learn.Run{})
		require.ErrorIs(t, err, context.Canceled)
	})
}

func TestAModelComesBackAndADamagedOneIsRefusedOrSafe(t *testing.T) {
	eachCase(t, []int{3}, func(t *testing.T, kind string, classes int) {
		p := noisy(stripes(70, classes, 7))
		m := train(t, kind, p, few(kind, 2), learn.Run{})
		tensors, err := weights.Decode(m.Tensors().Encode(nil))
		require.NoError(t, err)
		back, err := Load(kind, tensors)
		require.NoError(t, err)
		require.Equal(t, m.Trees, back.Trees)
		require.Equal(t, m.Predict(p.X, dataset.Graph{}), back.Predict(p.X, dataset.Graph{}))
		for _, name := range []string{"sizes", "node.links", "term.class"} {
			for i, was := range tensors[name].I32 {
				for _, v := range []int32{-1, 0, was + 1, was - 1, math.MaxInt32} {
					tensors[name].I32[i] = v
					if back, err := Load(kind, tensors); err == nil {
						require.True(t, dataset.Finite(back.Predict(p.X, dataset.Graph{}).Data...))
						require.True(t, v == was || name != "sizes" && (name != "node.links" || i%5 != 0), "a size or a child changed")
					}
				}
				tensors[name].I32[i] = was
			}
		}
		tensors["shape"].I32[0]++
		_, err = Load(kind, tensors)
		require.ErrorContains(t, err, "format 2")
	})
}
