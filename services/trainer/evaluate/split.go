// Package evaluate splits labelled rows without a leak, and scores a model's
// answers on those that it did not learn from. See docs/methods/evaluation.md.
package evaluate

import (
	"errors"
	"fmt"
	"strings"

	"github.com/assay-btc/assay/services/trainer/dataset"
)

const (
	// DefaultTestShare is what a test share of 0 stands for.
	DefaultTestShare = 0.3
	// MinRows is how many rows of a class each side of a split needs. Two classes must have them.
	MinRows = 5
	// With fewer than this many test rows of a class, its figures are uncertain.
	fewRows = 100
)

// ErrTooFewLabels is wrapped by the error of a split that lacks them.
var ErrTooFewLabels = errors.New("too few labels")

// Split is the labelled rows to learn from and to test on, each in rising order.
type Split struct {
	Train, Test []int32
	// Last is the last step that training may see: the set's last, unless the split is by time.
	Last  int32
	Notes []string
}

func checkShare(share float64) (float64, error) {
	if share == 0 {
		return DefaultTestShare, nil
	}
	if share > 0 && share < 1 {
		return share, nil
	}
	return 0, fmt.Errorf("the test share is %v, and must be between 0 and 1", share)
}

// labelled lists a set's labelled rows, if there are enough for any split.
func labelled(s *dataset.Set) ([]int32, error) {
	rows := dataset.Labelled(s.Y)
	total, classes := count(s, rows), 0
	for _, n := range total {
		if n >= 2*MinRows {
			classes++
		}
	}
	if classes < 2 {
		return nil, fmt.Errorf("%w: there are %s rows, and two classes need at least %d each (%d to train on and %[4]d to test on)",
			ErrTooFewLabels, listCounts(s, total), 2*MinRows, MinRows)
	}
	return rows, nil
}

// count gives the number of rows of each class.
func count(s *dataset.Set, rows []int32) []int {
	n := make([]int, len(s.Classes))
	for _, row := range rows {
		n[s.Y[row]]++
	}
	return n
}

// covered counts the classes that have enough rows on both sides.
func covered(train, test []int) (classes int) {
	for c := range train {
		if min(train[c], test[c]) >= MinRows {
			classes++
		}
	}
	return classes
}

// review refuses sides with these counts of each class, or says what is doubtful about them.
func review(s *dataset.Set, train, test []int) (notes []string, err error) {
	if covered(train, test) < 2 {
		apart := ""
		if s.Groups != nil {
			apart = "with each entity kept on one side, "
		}
		return nil, fmt.Errorf("%w: %sthe split leaves %s rows to train on and %s to test on, and two classes need at least %d on each side",
			ErrTooFewLabels, apart, listCounts(s, train), listCounts(s, test), MinRows)
	}
	var short []string
	rarest := -1
	for c, name := range s.Classes {
		switch {
		case min(train[c], test[c]) >= MinRows:
			if rarest < 0 || test[c] < test[rarest] {
				rarest = c
			}
		case train[c]+test[c] > 0:
			short = append(short, name)
		}
	}
	if len(short) > 0 {
		notes = append(notes, fmt.Sprintf("These classes have fewer than %d rows on a side of the split, so their figures mean little: %s.", MinRows, list(short)))
	}
	if n := test[rarest]; n < fewRows {
		low, _ := wilson(float64(n)/2, float64(n))
		notes = append(notes, fmt.Sprintf("Only %d %s rows are tested, so the figures are uncertain: that class's recall may be off by %.2f either way.", n, s.Classes[rarest], 0.5-low))
	}
	return notes, nil
}

// reviewed adds review's notes to a split.
func reviewed(s *dataset.Set, split Split) (Split, error) {
	notes, err := review(s, count(s, split.Train), count(s, split.Test))
	if err != nil {
		return Split{}, err
	}
	split.Notes = append(split.Notes, notes...)
	return split, nil
}

func listCounts(s *dataset.Set, counts []int) string {
	items := make([]string, len(counts))
	for c, n := range counts {
		items[c] = fmt.Sprint(n, " ", s.Classes[c])
	}
	return list(items)
}

func list(items []string) string {
	const most = 8
	switch n := len(items); {
	case n == 0:
		return "no"
	case n == 1:
		return items[0]
	case n > most:
		return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), n-most)
	default:
		return strings.Join(items[:n-1], ", ") + " and " + items[n-1]
	}
}
