package gnnshap

import (
	"context"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/combin"

	"github.com/assay-btc/assay/services/explainer/shapley"
	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/learn"
	"github.com/assay-btc/assay/services/trainer/nn/nets"
)

// explain also checks that the base and the values add up to the model's own prediction.
func explain(t *testing.T, m *nets.Model, x dataset.Matrix, g dataset.Graph, target, class int, o Options) *Result {
	t.Helper()
	r, err := Edges(t.Context(), m, x, g, target, class, o)
	require.NoError(t, err)
	require.Len(t, r.Edges, len(r.Values))
	require.InDelta(t, m.Predict(x, g).Row(target)[class], r.Base+floats.Sum(r.Values), 1e-5)
	return r
}

func star(leaves int32) (g dataset.Graph) {
	for leaf := range leaves {
		g.Edges = append(g.Edges, dataset.Edge{From: leaf + 1})
	}
	return g
}

func TestACoalitionIsWorthAForwardPassOnItsSubgraph(t *testing.T) {
	eachKind(t, func(t *testing.T, kind string, r *rand.Rand) {
		for _, m := range []*nets.Model{randomModel(t, kind, r), randomModel(t, kind, r, 24, 12)} {
			for trial := range 15 {
				nodes := 6 + r.IntN(40)
				x, g, target, class := randomRows(r, nodes), randomGraph(r, nodes, r.IntN(2*nodes)), r.IntN(nodes), r.IntN(classes)
				if trial == 0 { // the edges into one node span three words
					x, g, target = randomRows(r, 141), star(140), 1
				}
				game, err := NewGame(m, x, g, target, class, Options{MaxPlayers: trial % 2 * (1 + r.IntN(20))})
				require.NoError(t, err)
				var coalitions []shapley.Coalition
				var want []float64
				for reference := newNaive(m, x, g); len(want) < 12; {
					off := r.Perm(game.Players())[:r.IntN(1+r.IntN(1+game.Players()))]
					if len(want)%2 == 1 {
						off = r.Perm(game.Players())[len(off):]
					}
					coalitions, want = append(coalitions, game.without(off)), append(want, reference.probability(target, class, removed(game.Edges(), off)))
				}
				got := make([]float64, len(want))
				require.NoError(t, game.Values(t.Context(), coalitions, got))
				require.InDeltaSlice(t, want, got, 1e-5)
			}
		}
	})
}

func TestThePlayersAreTheEdgesThatReachTheTarget(t *testing.T) {
	eachKind(t, func(t *testing.T, kind string, r *rand.Rand) {
		path := dataset.Graph{Edges: []dataset.Edge{{From: 0, To: 1}, {From: 2, To: 1}, {From: 2, To: 3}, {From: 3, To: 4}}}
		got := explain(t, randomModel(t, kind, r), randomRows(r, 5), path, 4, 0, Options{})
		require.ElementsMatch(t, []dataset.Edge{{From: 3, To: 4}, {From: 4, To: 3}, {From: 2, To: 3}, {From: 3, To: 2}, {From: 1, To: 2}}, got.Edges)
		require.Equal(t, 5, got.Reachable)
	})
}

func TestFewPlayersGetBruteForceValues(t *testing.T) {
	eachKind(t, func(t *testing.T, kind string, r *rand.Rand) {
		m := randomModel(t, kind, r, 8, 8)
		for edges := range 7 {
			x, g := randomRows(r, 5), randomGraph(r, 5, edges)
			got := explain(t, m, x, g, 0, 1, Options{})
			n, reference := len(got.Values), newNaive(m, x, g)
			worth, want := make([]float64, 1<<n), make([]float64, n)
			for set := range worth {
				off := slices.Collect(shapley.Coalition{uint64(len(worth) - 1 - set)}.Members())
				worth[set] = reference.probability(0, 1, removed(got.Edges, off))
				for player := range (shapley.Coalition{uint64(set)}).Members() {
					want[player] += (worth[set] - worth[set&^(1<<player)]) / float64(n*combin.Binomial(n-1, bits.OnesCount(uint(set))-1))
				}
			}
			require.True(t, got.Exact)
			require.InDeltaSlice(t, want, got.Values, 1e-5)
			require.True(t, edges < 6 || n == 12, "the last graph has %d players", n)
		}
	})
}

func TestSampledValuesConverge(t *testing.T) {
	eachKind(t, func(t *testing.T, kind string, r *rand.Rand) {
		m, x, g := randomModel(t, kind, r), randomRows(r, 6), randomGraph(r, 6, 8)
		exact, last := explain(t, m, x, g, 0, 0, Options{Samples: 1 << 16}), math.Inf(1)
		require.True(t, exact.Exact)
		for _, samples := range []int{200, 2_000, 20_000} {
			miss := 0.0
			for seed := range uint64(5) {
				miss += floats.Distance(exact.Values, explain(t, m, x, g, 0, 0, Options{Samples: samples, Seed: seed}).Values, 2) / 5
			}
			require.Less(t, miss, last/2)
			last = miss
		}
		require.Less(t, last, 0.02*floats.Norm(exact.Values, 2))
	})
}

func TestNoEdgeOrOne(t *testing.T) {
	eachKind(t, func(t *testing.T, kind string, r *rand.Rand) {
		m, x := randomModel(t, kind, r), randomRows(r, 3)
		alone := explain(t, m, x, star(1), 2, 0, Options{})
		require.Empty(t, alone.Edges)
		require.Zero(t, alone.FidelityPlus+alone.FidelityMinus)
		pair := explain(t, m, x, star(1), 0, 0, Options{})
		require.Equal(t, []dataset.Edge{{From: 1}, {To: 1}}, pair.Edges)
		require.InDelta(t, m.Predict(x, dataset.Graph{}).Row(0)[0], pair.Base, 1e-5)
	})
}

func TestAHubIsBounded(t *testing.T) {
	eachKind(t, func(t *testing.T, kind string, r *rand.Rand) {
		m, x, g := randomModel(t, kind, r), randomRows(r, 5001), star(5000)
		for _, target := range []int{0, 7} {
			got := explain(t, m, x, g, target, 0, Options{Samples: 2000})
			require.Len(t, got.Edges, 32)
			require.Equal(t, 256, got.Samples)
			require.Equal(t, 10_000, got.Reachable)
			require.True(t, slices.ContainsFunc(got.Edges, func(e dataset.Edge) bool { return int(e.To) == target }))
		}
	})
}

func TestTheBounds(t *testing.T) {
	t.Parallel()
	for edges, want := range map[int][2]int{0: {10_000, 500}, 1000: {10_000, 500}, 10_000: {1000, 125}, 1_000_000: {256, 32}} {
		o := Options{}.bounded(edges)
		require.Equal(t, want, [2]int{o.Samples, o.MaxPlayers})
	}
	require.Equal(t, 4000, Options{MaxPlayers: 500}.bounded(10_000).Samples)
}

func TestFidelitiesAreThoseOfTheModelWithAnyBound(t *testing.T) {
	eachKind(t, func(t *testing.T, kind string, r *rand.Rand) {
		m := randomModel(t, kind, r)
		for range 20 {
			x, g, target := randomRows(r, 30), randomGraph(r, 30, 45), r.IntN(30)
			shares, reference, class := m.Predict(x, g).Row(target), newNaive(m, x, g), r.IntN(classes)
			got := explain(t, m, x, g, target, class, Options{Samples: 1000, MaxPlayers: 1 + r.IntN(100)})
			predicted := slices.Index(shares, slices.Max(shares))
			if class != predicted {
				floats.Scale(-1, got.Values)
			}
			top, weakest := shapley.Extremes(got.Values)
			change := func(off []int) float64 {
				return math.Abs(float64(shares[predicted]) - reference.probability(target, predicted, removed(got.Edges, off)))
			}
			require.InDelta(t, change(top), got.FidelityPlus, 1e-5)
			require.InDelta(t, change(weakest), got.FidelityMinus, 1e-5)
		}
	})
}

func TestTheSeedAloneDecides(t *testing.T) {
	eachKind(t, func(t *testing.T, kind string, r *rand.Rand) {
		m, x, g := randomModel(t, kind, r), randomRows(r, 30), randomGraph(r, 30, 45)
		with := func(seed uint64, threads int) *Result {
			return explain(t, m, x, g, 0, 0, Options{Samples: 3000, Seed: seed, Threads: threads, MaxPlayers: 50})
		}
		require.Equal(t, with(1, 1), with(1, 5))
		require.NotEqual(t, with(1, 1).Values, with(2, 1).Values)
	})
}

// In each star, the centre is illicit if its first leaf is marked, and nothing else tells.
func TestTheDecidingEdgeRanksFirst(t *testing.T) {
	eachKind(t, func(t *testing.T, kind string, r *rand.Rand) {
		const stars, size = 100, 9
		p := learn.Problem{X: randomRows(r, stars*size), Y: slices.Repeat([]int32{dataset.Unlabelled}, stars*size), Classes: 2}
		for i := range int32(stars) {
			centre := i * size
			p.Y[centre] = i % 2
			p.X.Row(int(centre) + 1)[0] += float32(12 * (i % 2))
			for leaf := centre + 1; leaf <= centre+size/2; leaf++ {
				p.Graph.Edges = append(p.Graph.Edges, dataset.Edge{From: leaf, To: centre}, dataset.Edge{From: leaf + size/2, To: leaf})
			}
		}
		s := nets.Defaults(kind)
		s.Epochs, s.Dropout = 60, 0.1
		m, err := nets.Train(t.Context(), kind, p, s, learn.Run{Threads: 1})
		require.NoError(t, err)
		for centre := int32(size); centre < 20*size; centre += 2 * size {
			for _, bound := range []int{0, 6} {
				got := explain(t, m, p.X, p.Graph, int(centre), 1, Options{Samples: 2000, MaxPlayers: bound})
				require.Greater(t, got.Prediction, 0.5)
				require.Equal(t, dataset.Edge{From: centre + 1, To: centre}, got.Edges[shapley.Ranked(got.Values)[0]])
			}
		}
	})
}

func TestFeaturesIsTheModelWithAnotherRow(t *testing.T) {
	eachKind(t, func(t *testing.T, kind string, r *rand.Rand) {
		m := randomModel(t, kind, r)
		for edges := 0; edges < 60; edges += 6 {
			x, g, target, rows := randomRows(r, 25), randomGraph(r, 25, edges), r.IntN(25), randomRows(r, 110)
			predict, _ := Features(m, x, g, target)
			var want []float32
			for i := range rows.Rows {
				copy(x.Row(target), rows.Row(i))
				want = append(want, m.Predict(x, g).Row(target)...)
			}
			var all sync.WaitGroup
			for range 3 {
				all.Go(func() { assert.InDeltaSlice(t, want, predict(rows).Data, 1e-5) })
			}
			all.Wait()
		}
	})
}

func TestBadInputIsRefused(t *testing.T) {
	t.Parallel()
	r := rand.New(rand.NewPCG(1, 2))
	m, x, missing := randomModel(t, nets.GCN, r), randomRows(r, 3), randomRows(r, 3)
	missing.Row(2)[1] = float32(math.NaN())
	refusal := func(_ *Result, err error) error { return err }
	ctx := t.Context()
	for want, err := range map[string]error{
		"reads no edges":      refusal(Edges(ctx, randomModel(t, nets.MLP, r), x, star(2), 0, 0, Options{})),
		"rows of 5 features":  refusal(Edges(ctx, m, dataset.NewMatrix(3, 4), star(2), 0, 0, Options{})),
		"no row 3":            refusal(Edges(ctx, m, x, star(2), 3, 0, Options{})),
		"no class 3":          refusal(Edges(ctx, m, x, star(2), 0, 3, Options{})),
		"there are 3 rows":    refusal(Edges(ctx, m, x, star(3), 0, 0, Options{})),
		"cannot be negative":  refusal(Edges(ctx, m, x, star(2), 0, 0, Options{Threads: -1})),
		"row 2 has a missing": refusal(Edges(ctx, m, missing, star(2), 0, 0, Options{})),
	} {
		require.ErrorContains(t, err, want)
	}
	ctx, cancel := context.WithCancel(ctx)
	cancel()
	require.ErrorIs(t, refusal(Edges(ctx, m, x, star(2), 0, 0, Options{})), context.Canceled)
}

func BenchmarkSixteenEdges(b *testing.B) {
	r := rand.New(rand.NewPCG(1, 2))
	g := dataset.Graph{Edges: []dataset.Edge{{From: 0, To: 1}, {From: 0, To: 2}, {From: 0, To: 3}, {From: 1, To: 4}, {From: 1, To: 5}, {From: 2, To: 6}, {From: 3, To: 7}, {From: 3, To: 8}}}
	m, x := randomModel(b, nets.GCN, r), randomRows(r, 9)
	for b.Loop() {
		_, err := Edges(b.Context(), m, x, g, 0, 0, Options{Threads: 1})
		require.NoError(b, err)
	}
}
