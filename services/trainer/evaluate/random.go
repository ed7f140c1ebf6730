package evaluate

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/assay-btc/assay/services/trainer/dataset"
)

// MaxFolds bounds Folds' k.
const MaxFolds = 100

// Random tests a share of each class's rows, whatever their time, and keeps groups apart.
func Random(s *dataset.Set, testShare float64, seed uint64) (Split, error) {
	testShare, err := checkShare(testShare)
	if err != nil {
		return Split{}, err
	}
	rows, err := labelled(s)
	if err != nil {
		return Split{}, err
	}
	return reviewed(s, holdOut(s, rows, deal(s, rows, []float64{1 - testShare, testShare}, MinRows, seed), 1))
}

// Folds tests each labelled row in one of k splits, which are alike in their
// classes and keep groups apart. Each has the same notes, about all k tests together.
func Folds(s *dataset.Set, k int, seed uint64) ([]Split, error) {
	if k < 2 || k > MaxFolds {
		return nil, fmt.Errorf("there must be from 2 to %d folds, not %d", MaxFolds, k)
	}
	rows, err := labelled(s)
	if err != nil {
		return nil, err
	}
	hand := deal(s, rows, slices.Repeat([]float64{1 / float64(k)}, k), 0, seed)
	splits, total := make([]Split, k), count(s, rows)
	least := slices.Clone(total)
	for i := range splits {
		if splits[i] = holdOut(s, rows, hand, uint8(i)); len(splits[i].Test) == 0 {
			return nil, fmt.Errorf("%w: %d folds need as many labelled entities, and there are %d", ErrTooFewLabels, k, len(groupsOf(s, rows)))
		}
		for c, n := range count(s, splits[i].Train) {
			least[c] = min(least[c], n)
		}
	}
	notes, err := review(s, least, total)
	if err != nil {
		return nil, err
	}
	for i := range splits {
		splits[i].Notes = slices.Clone(notes)
	}
	return splits, nil
}

// deal gives each row a hand. A group goes whole to the hand that is furthest
// from its share of the group's classes; a share is of at least floor rows.
func deal(s *dataset.Set, rows []int32, shares []float64, floor float64, seed uint64) []uint8 {
	groups, total := groupsOf(s, rows), count(s, rows)
	dataset.Shuffle(rand.New(rand.NewPCG(seed, 0)), groups)
	largestFirst(groups)
	hand, size, held := make([]uint8, len(s.Y)), make([]int, len(shares)), make([][]float64, len(shares))
	for h := range held {
		held[h] = make([]float64, len(total))
	}
	for _, g := range groups {
		best, emptiest := 0, math.Inf(1)
		for h, share := range shares {
			var full float64
			for _, rows := range g {
				c := s.Y[rows[0]]
				n, all := float64(len(rows)), float64(total[c])
				full += n / all * (held[h][c] + n/2) / max(min(share*all, all-floor), floor)
			}
			if full < emptiest || full == emptiest && size[h] < size[best] {
				best, emptiest = h, full
			}
		}
		for _, rows := range g {
			held[best][s.Y[rows[0]]] += float64(len(rows))
			size[best] += len(rows)
			for _, row := range rows {
				hand[row] = uint8(best)
			}
		}
	}
	return hand
}

func holdOut(s *dataset.Set, rows []int32, hand []uint8, tested uint8) (split Split) {
	if len(s.Steps) > 0 {
		split.Last = slices.Max(s.Steps)
	}
	for _, row := range rows {
		if hand[row] == tested {
			split.Test = append(split.Test, row)
		} else {
			split.Train = append(split.Train, row)
		}
	}
	return split
}
