package chart

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAWaterfallAddsUp(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("long_", 20) + "name = 12.5"
	steps := append(Bars{{long, 0.5}, {"fee", -0.25}}, slices.Repeat(Bars{{"small", 0.01}}, 28)...)
	require.Subset(t, texts(t, Figure{Marks: Waterfall{0.1, steps}}), []string{
		"Base ", "0.100", "long_long_long_long_l…_long_long_name = 12.5 ", "+0.500", "-0.250", "9 more ", "+0.090", "Prediction ", "0.630",
	})
}

func TestBeesAreColouredByRank(t *testing.T) {
	t.Parallel()
	s := Swarm{Effects: make([]float64, 5), Values: []float64{1e9, 2, math.NaN(), 2, -1}}
	bees := s.bees(3, 0.1)
	for i, want := range []any{ranked(0.875), ranked(0.5), muted, ranked(0.5), ranked(0.125)} {
		require.Equal(t, want, bees.GlyphStyleFunc(i).Color)
		require.InDelta(t, 3, bees.XYs[i].Y, 0.4)
		require.NotContains(t, bees.XYs[:i], bees.XYs[i])
	}
	require.Contains(t, texts(t, Figure{Marks: Beeswarm{s}}), "Missing")
}

func TestRingsFollowTheDistanceFromTheFocus(t *testing.T) {
	t.Parallel()
	n := Network{[]NetworkNode{{}, {Focus: true}, {}, {}, {}}, []NetworkLink{{0, 1, 1}, {1, 2, 1}, {3, 2, 1}}}
	at := n.rings()
	require.Zero(t, at[1].radius)
	require.IsIncreasing(t, []float64{at[1].radius, at[0].radius, at[3].radius, at[4].radius})
	require.Equal(t, at[0].radius, at[2].radius)
	require.NotEqual(t, at[0].angle, at[2].angle)
}
