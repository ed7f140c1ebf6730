package evaluate

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/services/trainer/dataset"
)

// setOf makes rows from their class, step and entity. If all entities are 0, there are none.
func setOf(rows int, row func(i int) (class, step, entity int)) *dataset.Set {
	s := &dataset.Set{Classes: dataset.IllicitClasses}
	for i := range rows {
		class, step, entity := row(i)
		s.Y, s.Steps, s.Groups = append(s.Y, int32(class)), append(s.Steps, int32(step)), append(s.Groups, uint64(entity))
	}
	if !slices.ContainsFunc(s.Groups, func(g uint64) bool { return g != 0 }) {
		s.Groups = nil
	}
	return s
}

// tenth is illicit for one number in ten.
func tenth(i int) int { return i % 10 / 9 }

// busyEntities has a few large entities and many small ones, all active throughout.
func busyEntities(seed uint64) *dataset.Set {
	random := rand.New(rand.NewPCG(seed, 0))
	return setOf(3000, func(int) (int, int, int) {
		entity := int(math.Pow(60, random.Float64()))
		return entity%3 - 1, random.IntN(500), entity
	})
}

func requireApart(t *testing.T, s *dataset.Set, split Split) {
	t.Helper()
	require.True(t, slices.IsSorted(split.Train) && slices.IsSorted(split.Test))
	require.NotContains(t, dataset.Pick(s.Y, slices.Concat(split.Train, split.Test)), int32(dataset.Unlabelled))
	trained := map[uint64]bool{}
	for _, row := range split.Train {
		trained[s.Groups[row]] = true
	}
	require.False(t, slices.ContainsFunc(split.Test, func(row int32) bool { return trained[s.Groups[row]] }))
}

func TestNoSplitLeaks(t *testing.T) {
	t.Parallel()
	for seed := range uint64(20) {
		s := busyEntities(seed)
		all := dataset.Labelled(s.Y)

		split, err := Temporal(s, 0)
		require.NoError(t, err)
		requireApart(t, s, split)
		require.LessOrEqual(t, slices.Max(dataset.Pick(s.Steps, split.Train)), split.Last)
		require.Greater(t, slices.Min(dataset.Pick(s.Steps, split.Test)), split.Last)
		kept := len(split.Train) + len(split.Test)
		require.Greater(t, kept, len(all)/2)
		require.InDelta(t, 0.2, float64(len(split.Test))/float64(kept), 0.1)
		require.Contains(t, split.Notes[0], "are left out")

		split, err = Random(s, 0, seed)
		require.NoError(t, err)
		requireApart(t, s, split)
		require.Len(t, slices.Concat(split.Train, split.Test), len(all))
		require.InDelta(t, 0.3, float64(len(split.Test))/float64(len(all)), 0.02)

		folds, err := Folds(s, 5, seed)
		require.NoError(t, err)
		var tested []int32
		for _, fold := range folds {
			requireApart(t, s, fold)
			tested = append(tested, fold.Test...)
		}
		require.Equal(t, all, slices.Sorted(slices.Values(tested)))
	}
}

func TestTemporalChoosesItsCut(t *testing.T) {
	t.Parallel()
	// As in the Elliptic data, the published cut is not the one nearest to 30%.
	elliptic := setOf(4000, func(i int) (int, int, int) { return tenth(i), min(i/70+1, 49), 0 })
	for name, c := range map[string]struct {
		set   *dataset.Set
		share float64
		last  int32
	}{
		"by share":               {setOf(1000, func(i int) (int, int, int) { return tenth(i), i / 10, 0 }), 0, 69},
		"Elliptic":               {elliptic, 0, 34},
		"Elliptic, by share":     {elliptic, 0.3, 40},
		"illicit rows end early": {setOf(1000, func(i int) (int, int, int) { return tenth(i) * (1 - i/500), i / 10, 0 }), 0, 44},
	} {
		split, err := Temporal(c.set, c.share)
		require.NoError(t, err, name)
		require.Equal(t, c.last, split.Last, name)
		require.Len(t, slices.Concat(split.Train, split.Test), len(c.set.Y), name)
		require.Equal(t, c.last == 44, strings.Contains(strings.Join(split.Notes, " "), "55% of the labelled rows come after the cut, not 30%"), name)
	}
	split, err := After(elliptic, 10)
	require.NoError(t, err)
	require.Len(t, split.Train, 700)
	_, err = After(elliptic, 49)
	require.ErrorContains(t, err, "steps 1 to 49")
}

// Every assignment of a few entities to sides is tried at every cut.
func TestTemporalSucceedsIfAnySplitCan(t *testing.T) {
	t.Parallel()
	const entities, steps = 7, 6
	possible := 0
	for seed := range uint64(400) {
		random := rand.New(rand.NewPCG(seed, 1))
		s := setOf(30+random.IntN(40), func(int) (int, int, int) {
			entity := 1 + random.IntN(entities)
			return entity % 2, random.IntN(steps), entity
		})
		can := false
		for try := range steps << entities {
			sides := [2][]int{{0, 0}, {0, 0}}
			for row, class := range s.Y {
				if side := try >> (s.Groups[row] - 1) & 1; (side == 1) == (int(s.Steps[row]) > try>>entities) {
					sides[side][class]++
				}
			}
			can = can || covered(sides[0], sides[1]) == 2
		}
		if _, err := Temporal(s, 0); can {
			possible++
			require.NoError(t, err, "seed %d", seed)
		} else {
			require.ErrorIs(t, err, ErrTooFewLabels)
		}
	}
	require.InDelta(t, 200, possible, 150)
}

func TestRandomSplitsAreStratifiedAndSeeded(t *testing.T) {
	t.Parallel()
	s := setOf(1000, func(i int) (int, int, int) { return tenth(i), 7, 0 })
	var splits []Split
	for _, seed := range []uint64{1, 1, 2} {
		split, err := Random(s, 0.2, seed)
		require.NoError(t, err)
		require.Equal(t, []int{180, 20}, count(s, split.Test))
		splits = append(splits, split)
	}
	require.Equal(t, splits[0], splits[1])
	require.NotEqual(t, splits[0], splits[2])
	require.Equal(t, []string{"Only 20 illicit rows are tested, so the figures are uncertain: that class's recall may be off by 0.20 either way."}, splits[0].Notes)
	folds, err := Folds(s, 5, 1)
	require.NoError(t, err)
	for _, fold := range folds {
		require.Equal(t, []int{180, 20}, count(s, fold.Test))
		require.Equal(t, int32(7), fold.Last)
	}

	least := setOf(100, func(i int) (int, int, int) { return tenth(i), 7, 0 })
	split, err := Random(least, 0.1, 1)
	require.NoError(t, err)
	require.Equal(t, MinRows, count(least, split.Test)[dataset.Illicit])
}

func TestARareThirdClassIsNoted(t *testing.T) {
	t.Parallel()
	s := setOf(1000, func(i int) (int, int, int) { return i%2 + i/999, i, 0 })
	s.Classes = []string{"exchange", "pool", "market", "absent"}
	split, err := Temporal(s, 0)
	require.NoError(t, err)
	require.Equal(t, []string{"These classes have fewer than 5 rows on a side of the split, so their figures mean little: market."}, split.Notes)
}

func TestSplitsSayWhatIsMissing(t *testing.T) {
	t.Parallel()
	oneStep := setOf(200, func(i int) (int, int, int) { return tenth(i), 3, 0 })
	_, err := Temporal(oneStep, 0)
	require.ErrorIs(t, err, ErrOneStep)
	require.ErrorContains(t, err, "--folds")
	_, err = Temporal(oneStep, math.NaN())
	require.ErrorContains(t, err, "between 0 and 1")
	_, err = Folds(oneStep, 1, 1)
	require.ErrorContains(t, err, "from 2 to 100 folds")

	_, err = Temporal(setOf(40, func(i int) (int, int, int) { return tenth(i), i, 0 }), 0)
	require.EqualError(t, err, "too few labels: there are 36 licit and 4 illicit rows, and two classes need at least 10 each (5 to train on and 5 to test on)")
	_, err = Random(&dataset.Set{}, 0, 1)
	require.ErrorIs(t, err, ErrTooFewLabels)

	oneThief := setOf(200, func(i int) (int, int, int) { return tenth(i), i, 1 + i*(1-tenth(i)) + 999*tenth(i) })
	_, temporal := Temporal(oneThief, 0)
	_, random := Random(oneThief, 0, 1)
	_, folds := Folds(oneThief, 5, 1)
	for _, err := range []error{temporal, random, folds} {
		require.ErrorIs(t, err, ErrTooFewLabels)
		require.ErrorContains(t, err, "each entity kept on one side")
		require.ErrorContains(t, err, " 0 illicit")
	}
}
