package nets

import (
	"context"
	"errors"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/learn"
	"github.com/assay-btc/assay/services/trainer/weights"
)

// example has three classes, each of which raises one of 11 columns. Edges stay within a class.
func example(seed uint64, rows int) learn.Problem {
	r := rand.New(rand.NewPCG(seed, 0))
	p := learn.Problem{X: dataset.NewMatrix(rows, 11), Y: make([]int32, rows), Classes: 3, ClassWeights: []float32{1, 2, 1}}
	for i := range p.X.Data {
		p.X.Data[i] = r.Float32() / 2
	}
	for i := range rows {
		p.X.Row(i)[i%3] += 0.5
		if p.Y[i] = int32(i % 3); i%7 == 6 {
			p.Y[i] = dataset.Unlabelled
		}
		if i >= 3 && i%5 > 0 {
			p.Graph.Edges = append(p.Graph.Edges, dataset.Edge{From: int32(i - 3*(1+r.IntN(i/3))), To: int32(i)})
		}
	}
	return p
}

// anyWidth lists the kinds that take rows of any width.
var anyWidth = []string{GCN, GAT, MLP, CNN, Autoencoder}

func short(kind string, epochs int) Settings {
	s := Defaults(kind)
	s.Epochs = epochs
	return s
}

func train(t *testing.T, kind string, p learn.Problem, s Settings, run learn.Run) *Model {
	t.Helper()
	m, err := Train(t.Context(), kind, p, s, run)
	require.NoError(t, err, kind)
	return m
}

// accuracy is on rows that the model has not seen, and on more than it takes at once.
func accuracy(m *Model) (share float64) {
	p := example(99, inferRows+100)
	got := m.Predict(p.X, p.Graph)
	for i := range got.Rows {
		if got.Row(i)[i%3] > 0.5 {
			share += 1 / float64(got.Rows)
		}
	}
	return share
}

func TestClassifiersLearnWholeAndInBatches(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{GCN, GAT, MLP, CNN} {
		require.Greater(t, accuracy(train(t, kind, example(1, 400), short(kind, 60), learn.Run{})), 0.95, kind)
		m, err := TrainBatches(t.Context(), kind, 4, func(epoch, i int) (learn.Problem, error) {
			return example(uint64(epoch), 90*i), nil // the first is empty
		}, short(kind, 25), learn.Run{})
		require.NoError(t, err)
		require.Greater(t, accuracy(m), 0.95, kind)
	}
}

func TestAnAutoencoderRebuildsRowsLikeItsOwnBest(t *testing.T) {
	t.Parallel()
	m := train(t, Autoencoder, learn.Problem{X: example(1, 1000).X}, Defaults(Autoencoder), learn.Run{})
	miss := func(x dataset.Matrix) (mean float64) {
		for i, v := range m.Predict(x, dataset.Graph{}).Data {
			mean += math.Pow(float64(v-x.Data[i]), 2) / float64(len(x.Data))
		}
		return mean
	}
	like, unlike := example(2, 100).X, example(2, 100).X
	slices.Reverse(unlike.Data)
	require.Less(t, miss(like), 0.01, "the columns' means would miss by 0.036")
	require.Greater(t, miss(unlike), 1.5*miss(like))
	require.Equal(t, 50, m.Embed(like, dataset.Graph{}).Cols)
}

func TestASeedGivesTheSameBitsOnAnyThreadsAndAfterAResume(t *testing.T) {
	t.Parallel()
	p, killed := example(1, 7000), errors.New("killed")
	for _, kind := range anyWidth {
		s := short(kind, 3)
		want := train(t, kind, p, s, learn.Run{Seed: 7, Threads: 1}).Tensors()
		require.Equal(t, want, train(t, kind, p, s, learn.Run{Seed: 7, Threads: 5}).Tensors(), kind)
		require.NotEqual(t, want, train(t, kind, p, s, learn.Run{Seed: 8}).Tensors(), kind)

		var checkpoint []byte
		_, err := Train(t.Context(), kind, p, s, learn.Run{Seed: 7, Threads: 2, Step: func(_, _ int, state func() []byte) error {
			checkpoint = state()
			return killed
		}})
		require.ErrorIs(t, err, killed)
		var epochs []int
		resumed := train(t, kind, p, s, learn.Run{Seed: 7, Threads: 3, Resume: checkpoint, Step: func(done, _ int, _ func() []byte) error {
			epochs = append(epochs, done)
			return nil
		}})
		require.Equal(t, want, resumed.Tensors(), kind)
		require.Equal(t, []int{2, 3}, epochs)

		_, err = Train(t.Context(), kind, p, s, learn.Run{Seed: 8, Resume: checkpoint})
		require.ErrorContains(t, err, "another kind, seed or settings")
		_, err = Train(t.Context(), kind, p, s, learn.Run{Seed: 7, Resume: checkpoint[:len(checkpoint)-1]})
		require.ErrorContains(t, err, "the checkpoint")
	}
}

func TestModelsOfOneRowLoadAgainAndRefuseMissingTensors(t *testing.T) {
	t.Parallel()
	p := example(1, 1)
	for _, kind := range anyWidth {
		m := train(t, kind, p, short(kind, 2), learn.Run{})
		stored, err := weights.Decode(m.Tensors().Encode(nil))
		require.NoError(t, err)
		loaded, err := Load(kind, stored)
		require.NoError(t, err)
		got := loaded.Predict(p.X, p.Graph)
		require.Equal(t, m.Predict(p.X, p.Graph), got)
		require.True(t, got.Rows == 1 && dataset.Finite(got.Data...), kind)
		require.Zero(t, m.Predict(p.X.Slice(0, 0), p.Graph).Rows)
		for name := range stored {
			rest := maps.Clone(stored)
			delete(rest, name)
			_, err := Load(kind, rest)
			require.Error(t, err, "%s without %s", kind, name)
		}
	}
}

func TestANeighbourhoodGivesTheWholeGraphsAnswer(t *testing.T) {
	t.Parallel()
	const target = 251
	p := example(1, 300)
	near := map[int32]bool{target: true}
	for range Depth {
		before := maps.Clone(near)
		for _, e := range p.Graph.Edges {
			if before[e.From] || before[e.To] {
				near[e.From], near[e.To] = true, true
			}
		}
	}
	outside := make([]int32, p.X.Rows)
	for _, e := range p.Graph.Edges {
		if near[e.From] != near[e.To] {
			outside[e.From]++
			outside[e.To]++
		}
	}
	rows := slices.Sorted(maps.Keys(near))
	part := (&dataset.Set{X: p.X, Graph: dataset.Graph{Edges: p.Graph.Edges, Outside: outside}}).Take(rows)
	require.Positive(t, slices.Max(part.Graph.Outside))
	for _, kind := range []string{GCN, GAT} {
		m := train(t, kind, p, short(kind, 3), learn.Run{})
		require.Equal(t, m.Predict(p.X, p.Graph).Row(target), m.Predict(part.X, part.Graph).Row(slices.Index(rows, target)), kind)
	}
}

func TestBadProblemsAndSettingsAreRefused(t *testing.T) {
	t.Parallel()
	for message, spoil := range map[string]func(*learn.Problem, *Settings){
		"missing or infinite": func(p *learn.Problem, _ *Settings) { p.X.Data[3] = float32(math.NaN()) },
		"no labelled rows":    func(p *learn.Problem, _ *Settings) { p.Y = slices.Repeat([]int32{dataset.Unlabelled}, len(p.Y)) },
		"has class 3":         func(p *learn.Problem, _ *Settings) { p.Y[0] = 3 },
		"an edge joins":       func(p *learn.Problem, _ *Settings) { p.Graph.Edges[0].To = 20 },
		"one weight":          func(p *learn.Problem, _ *Settings) { p.ClassWeights = []float32{1} },
		"two widths":          func(_ *learn.Problem, s *Settings) { s.Hidden = []int{64} },
		"8 heads":             func(_ *learn.Problem, s *Settings) { s.Hidden = []int{60, 64} },
		"dropout must":        func(_ *learn.Problem, s *Settings) { s.Dropout = 1 },
	} {
		p, s := example(1, 20), Defaults(GAT)
		spoil(&p, &s)
		_, err := Train(t.Context(), GAT, p, s, learn.Run{})
		require.ErrorContains(t, err, message)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := Train(ctx, MLP, example(1, 20), Defaults(MLP), learn.Run{})
	require.ErrorIs(t, err, context.Canceled)
}
