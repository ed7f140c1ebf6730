package trees

import (
	"errors"
	"fmt"
)

// The kinds of model.
const (
	Boosted = "gbt"
	Forest  = "forest"
	Single  = "tree"
)

// Settings are described in docs/methods/learners.md.
type Settings struct {
	Trees        int     `json:"trees"`
	Leaves       int     `json:"leaves"` // 0 for no limit
	Depth        int     `json:"depth"`  // 0 for no limit
	MinRows      int     `json:"min_rows"`
	Bins         int     `json:"bins"`
	FeatureShare float64 `json:"feature_share"` // 0 for the square root of the columns' number

	// Only boosting has these.
	LearningRate float64 `json:"learning_rate,omitempty"`
	RowShare     float64 `json:"row_share,omitempty"`
	L2           float64 `json:"l2,omitempty"`
}

// Defaults are a kind's settings.
func Defaults(kind string) Settings {
	switch kind {
	case Boosted:
		return Settings{Trees: 200, Leaves: 31, Depth: 8, MinRows: 20, Bins: maxBins, FeatureShare: 0.5, LearningRate: 0.1, RowShare: 0.5, L2: 0.1}
	case Forest:
		return Settings{Trees: 100, MinRows: 1, Bins: maxBins}
	}
	return Settings{Trees: 1, MinRows: 1, Bins: maxBins, FeatureShare: 1}
}

// maxBoostedLeaves bounds memory: a boosted tree keeps a histogram for each leaf.
const maxBoostedLeaves = 1024

// Validate names each setting that is out of range.
func (s Settings) Validate() error {
	return errors.Join(
		within("trees", s.Trees, 1, 100_000),
		within("leaves", s.Leaves, 0, 1_000_000),
		within("depth", s.Depth, 0, 1000),
		within("min_rows", s.MinRows, 1, 1_000_000),
		within("bins", s.Bins, 2, maxBins),
		within("feature_share", s.FeatureShare, 0, 1),
		within("learning_rate", s.LearningRate, 0, 1),
		within("row_share", s.RowShare, 0, 1),
		within("l2", s.L2, 0, 100_000),
	)
}

// suit also refuses what a kind would ignore, or cannot work with.
func (s Settings) suit(kind string) error {
	switch {
	case kind == Boosted && (s.LearningRate == 0 || s.RowShare == 0):
		return errors.New("learning_rate and row_share must be above 0")
	case kind == Boosted:
		return errors.Join(within("leaves", s.Leaves, 2, maxBoostedLeaves), s.Validate())
	case s.LearningRate != 0 || s.RowShare != 0 || s.L2 != 0:
		return fmt.Errorf("a %s has no learning_rate, row_share or l2", kind)
	case kind == Single && s.Trees != 1:
		return errors.New("a tree's setting trees must be 1; train a forest for more")
	}
	return s.Validate()
}

func within[T int | float64](name string, value, least, most T) error {
	if value >= least && value <= most {
		return nil
	}
	return fmt.Errorf("%s must be from %v to %v, not %v", name, least, most, value)
}

func known(kind string) error {
	if kind != Boosted && kind != Forest && kind != Single {
		return fmt.Errorf("%q is no kind of tree model", kind)
	}
	return nil
}
