package evaluate

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/assay-btc/assay/services/trainer/dataset"
)

// The published split of the Elliptic data trains on 34 of its 49 steps.
const ellipticLast, ellipticSteps = 34, 49

// maxCuts bounds the cuts at which Temporal assigns entities to sides.
const maxCuts = 128

// ErrOneStep is why rows of one time cannot be split by time.
var ErrOneStep = errors.New("the labelled rows all lie in a single time step, so they cannot be split by time; cross-validate them instead, with --folds 5")

// Temporal trains on earlier rows and tests on later ones. Of the cuts that leave
// enough rows of the most classes, it takes the one that comes nearest to having
// testShare of the labelled rows after it. A share of 0 is the default, which for
// Elliptic's steps 1 to 49 is the published cut after 34.
func Temporal(s *dataset.Set, testShare float64) (Split, error) {
	share, err := checkShare(testShare)
	if err != nil {
		return Split{}, err
	}
	t, err := newTimeline(s, share)
	if err != nil {
		return Split{}, err
	}
	if testShare == 0 && s.Groups == nil && slices.Min(s.Steps) == 1 && slices.Max(s.Steps) == ellipticSteps {
		if split, err := reviewed(s, t.split(ellipticLast)); err == nil {
			return split, nil
		}
	}
	cuts := t.cuts()
	best, most := Split{}, -1
	for i := 0; i < len(cuts) && most < cuts[i].covered; i += (len(cuts)-1)/maxCuts + 1 {
		split := t.split(cuts[i].last)
		if n := covered(count(s, split.Train), count(s, split.Test)); n > most {
			best, most = split, n
		}
	}
	if best, err = reviewed(s, best); err != nil {
		return Split{}, fmt.Errorf("%w; other cuts in time did no better, so add labels or try --folds 5", err)
	}
	if later := t.shareAfter(best.Last); math.Abs(later-share) > 0.1 {
		best.Notes = append(best.Notes, fmt.Sprintf("%.0f%% of the labelled rows come after the cut, not %.0f%%: no nearer one left enough of the classes on both sides.", 100*later, 100*share))
	}
	return best, nil
}

// After is Temporal with the last training step named.
func After(s *dataset.Set, last int32) (Split, error) {
	t, err := newTimeline(s, DefaultTestShare)
	if err != nil {
		return Split{}, err
	}
	if first, end := s.Steps[t.rows[0]], s.Steps[t.rows[len(t.rows)-1]]; last < first || last >= end {
		return Split{}, fmt.Errorf("the labelled rows lie in steps %d to %d, so training cannot end with step %d", first, end, last)
	}
	return reviewed(s, t.split(last))
}

type timeline struct {
	*dataset.Set
	share  float64
	rows   []int32 // the labelled ones, by step
	groups []group // largest first
}

func newTimeline(s *dataset.Set, share float64) (*timeline, error) {
	rows, err := labelled(s)
	if err != nil {
		return nil, err
	}
	if s.Steps == nil || !slices.ContainsFunc(rows, func(row int32) bool { return s.Steps[row] != s.Steps[rows[0]] }) {
		return nil, ErrOneStep
	}
	t := &timeline{Set: s, share: share, rows: rows, groups: groupsOf(s, rows)}
	largestFirst(t.groups)
	slices.SortFunc(rows, func(a, b int32) int { return cmp.Compare(s.Steps[a], s.Steps[b]) })
	return t, nil
}

type cut struct {
	last    int32
	covered int     // classes with enough rows on both sides, before any are given up
	miss    float64 // how far it is from the test share
}

// cuts lists those that cover two classes, best first, or else the best alone.
func (t *timeline) cuts() (cuts []cut) {
	before, after := make([]int, len(t.Classes)), count(t.Set, t.rows)
	for i, row := range t.rows[:len(t.rows)-1] {
		before[t.Y[row]]++
		after[t.Y[row]]--
		if t.Steps[row] != t.Steps[t.rows[i+1]] {
			cuts = append(cuts, cut{t.Steps[row], covered(before, after), math.Abs(t.shareAfter(t.Steps[row]) - t.share)})
		}
	}
	slices.SortStableFunc(cuts, func(a, b cut) int { return cmp.Or(b.covered-a.covered, cmp.Compare(a.miss, b.miss)) })
	for len(cuts) > 1 && cuts[len(cuts)-1].covered < 2 {
		cuts = cuts[:len(cuts)-1]
	}
	return cuts
}

func (t *timeline) shareAfter(last int32) float64 {
	before := sort.Search(len(t.rows), func(i int) bool { return t.Steps[t.rows[i]] > last })
	return 1 - float64(before)/float64(len(t.rows))
}

// side is 0 for a row up to the last training step, and 1 for one after it.
func (t *timeline) side(row, last int32) int {
	if t.Steps[row] > last {
		return 1
	}
	return 0
}

// split cuts after a step. A group keeps its rows on one side of the cut, and gives up the rest.
func (t *timeline) split(last int32) Split {
	var kept [2][]int32
	for i, side := range t.assign(last) {
		for _, rows := range t.groups[i] {
			for _, row := range rows {
				if t.side(row, last) == side {
					kept[side] = append(kept[side], row)
				}
			}
		}
	}
	slices.Sort(kept[0])
	slices.Sort(kept[1])
	split := Split{Train: kept[0], Test: kept[1], Last: last}
	if lost := len(t.rows) - len(kept[0]) - len(kept[1]); lost > 0 {
		split.Notes = []string{fmt.Sprintf("%d of the %d labelled rows are left out, so that no entity is on both sides of the split.", lost, len(t.rows))}
	}
	return split
}
