package mixer

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/internal/schema"
)

func TestTheStreamingVerdictAgreesWithASort(t *testing.T) {
	s := Defaults()
	s.MinLength = 4
	random, verdicts := rand.New(rand.NewPCG(1, 1)), map[bool]int{}
	// Gaps crowd round the bounds, so that the two middle ones often straddle them.
	centres := []int64{-3600, 60 * s.MinMedianGap, 60 * s.MinMedianGap, 60 * s.MaxMedianGap, 60 * s.MaxMedianGap, 86_400}
	for range 3000 {
		var w walker
		var chain Chain
		var gaps []int64
		var want bool
		near := centres[random.IntN(len(centres)-2):][:3]
		for now := int64(1e9); len(chain.Steps) < 20; {
			step := schema.Step{Time: now, Payout: uint64(min(random.IntN(8), 1))}
			w.add(&s, &step)
			if chain.Steps = append(chain.Steps, step); step.Payout == 1 && len(chain.Steps) >= s.MinLength {
				slices.Sort(gaps)
				median := float64(gaps[(len(gaps)-1)/2]+gaps[len(gaps)/2]) / 2 / 60
				want = median >= float64(s.MinMedianGap) && median <= float64(s.MaxMedianGap)
				shown, _ := chain.MedianGap()
				require.InDelta(t, median, shown, 1e-9)
			}
			require.Equal(t, want, w.mixer, "gaps %v", gaps)
			verdicts[want]++
			gap := near[random.IntN(len(near))] + random.Int64N(5) - 2
			now, gaps = now+gap, append(gaps, gap)
		}
	}
	require.Greater(t, min(verdicts[true], verdicts[false]), 10_000)
}
