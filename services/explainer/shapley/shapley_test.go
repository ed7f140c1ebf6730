package shapley

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"

	"github.com/assay-btc/assay/services/explainer/shapley/brute"
)

type game struct {
	n     int
	worth func(Coalition) float64
}

func (g game) Players() int { return g.n }

func (g game) Values(ctx context.Context, coalitions []Coalition, out []float64) error {
	for i, c := range coalitions {
		out[i] = g.worth(c)
	}
	return ctx.Err()
}

// teams is a game whose values are known at any size: each of some teams earns
// a prize when it is complete, which its members share equally.
func teams(n int) (game, []float64) {
	random, values := rand.New(rand.NewPCG(1, 2)), make([]float64, n)
	all, prizes := NewCoalitions(n+20, n), make([]float64, n+20)
	for i, team := range all {
		members := random.Perm(n)[:1+random.IntN(5)]
		prizes[i] = random.NormFloat64()
		for _, player := range members {
			team.Add(player)
			values[player] += prizes[i] / float64(len(members))
		}
	}
	return game{n, func(c Coalition) (worth float64) {
		for i, team := range all {
			absent := uint64(0)
			for w := range team {
				absent |= team[w] &^ c[w]
			}
			if absent == 0 {
				worth += prizes[i]
			}
		}
		return worth + 3
	}}, values
}

func TestEveryBudgetOfASmallGame(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(3, 4))
	for n := range 13 {
		table := make([]float64, 1<<n)
		for i := range table {
			table[i] = random.NormFloat64()
		}
		var seen map[uint64]bool
		g := game{n, func(c Coalition) float64 {
			set := append(c, 0)[0]
			seen[set] = true
			return table[set]
		}}
		for samples := LeastSamples(n); samples < 3<<n; samples += 1 + samples/8 {
			seen = map[uint64]bool{}
			r, err := Estimate(t.Context(), g, samples, random.Uint64())
			require.NoError(t, err)
			require.Equal(t, min(samples&^1, proper(n)), r.Samples)
			require.Len(t, seen, min(r.Samples+2, 1<<n), "no coalition comes twice")
			for set := range seen {
				require.True(t, seen[set^(1<<n-1)], "each has its complement")
			}
			require.Equal(t, []float64{table[0], table[1<<n-1]}, []float64{r.Base, r.Prediction})
			require.InDelta(t, r.Prediction, r.Base+floats.Sum(r.Values), 1e-9)
			require.Less(t, floats.Sum(r.Errors), 100.0)
			if require.Equal(t, samples >= proper(n), r.Exact); r.Exact {
				require.InDeltaSlice(t, brute.Values(n, func(set int) float64 { return table[set] }), r.Values, 1e-9)
				require.Zero(t, floats.Sum(r.Errors))
			}
		}
	}
}

func TestSamplesConvergeAndKnowTheirError(t *testing.T) {
	t.Parallel()
	for n, budgets := range map[int][]int{14: {100, 1000, 10_000}, 60: {240, 1200, 10_000}, 300: {1200, 6000}} {
		g, want := teams(n)
		before := math.Inf(1)
		for _, samples := range budgets {
			var missed, stated, within float64
			const runs = 10
			for seed := range uint64(runs) {
				r, err := Estimate(t.Context(), g, samples, seed)
				require.NoError(t, err)
				require.InDelta(t, r.Prediction, r.Base+floats.Sum(r.Values), 1e-9)
				for i, v := range r.Values {
					missed, stated = missed+(v-want[i])*(v-want[i]), stated+r.Errors[i]*r.Errors[i]
					if math.Abs(v-want[i]) <= 2*r.Errors[i] {
						within += 1 / float64(runs*n)
					}
				}
			}
			about := fmt.Sprintf("%d players, %d samples: missed %.4f, stated/missed %.2f, within two errors %.2f", n, samples, math.Sqrt(missed/float64(runs*n)), math.Sqrt(stated/missed), within)
			t.Log(about)
			require.Less(t, missed, before/4, about)
			require.InDelta(t, 1, math.Sqrt(stated/missed), 0.25, about)
			require.Greater(t, within, 0.85, about)
			before = missed
		}
	}
}

func TestASeedRepeats(t *testing.T) {
	t.Parallel()
	g, _ := teams(70)
	first, err := Estimate(t.Context(), g, 500, 9)
	require.NoError(t, err)
	again, err := Estimate(t.Context(), g, 500, 9)
	require.NoError(t, err)
	require.Equal(t, first, again)
}

func TestAFlatGameGivesZeros(t *testing.T) {
	t.Parallel()
	r, err := Estimate(t.Context(), game{50, func(Coalition) float64 { return 0.25 }}, 200, 1)
	require.NoError(t, err)
	require.Equal(t, Result{0.25, 0.25, make([]float64, 50), make([]float64, 50), 200, false}, r)
}

func TestRefusals(t *testing.T) {
	t.Parallel()
	g, _ := teams(100)
	_, err := Estimate(t.Context(), g, 399, 1)
	require.ErrorContains(t, err, "at least 400 samples, not 399")
	_, err = Estimate(t.Context(), g, math.MaxInt, 1)
	require.ErrorContains(t, err, "at most 1048576 samples")
	_, err = Estimate(t.Context(), game{3, func(Coalition) float64 { return math.NaN() }}, 10, 1)
	require.ErrorContains(t, err, "not a number")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = Estimate(ctx, g, 400, 1)
	require.ErrorIs(t, err, context.Canceled)
}

func BenchmarkEstimate(b *testing.B) {
	g := game{1000, func(c Coalition) float64 { return float64(c[0] * c[7] % 1009) }}
	for b.Loop() {
		_, err := Estimate(b.Context(), g, 10_000, 1)
		require.NoError(b, err)
	}
}

func BenchmarkEstimateFewPlayers(b *testing.B) {
	g := game{16, func(c Coalition) float64 { return float64(c[0] * c[0] % 1009) }}
	for b.Loop() {
		_, err := Estimate(b.Context(), g, 10_000, 1)
		require.NoError(b, err)
	}
}

func TestExtremes(t *testing.T) {
	t.Parallel()
	top, weakest := Extremes([]float64{-9, 8, 7, 6, 5, 4, 3, 2, 0.1, -0.2, 0.3, -8})
	require.Equal(t, []int{1, 2, 3, 4, 5, 6, 7, 10, 8, 9}, top)
	require.Equal(t, []int{10, 9, 8}, weakest)
}
