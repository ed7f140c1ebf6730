package experiment

import (
	"context"
	"fmt"
	"slices"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/evaluate"
	"github.com/assay-btc/assay/services/trainer/pipeline"
	"github.com/assay-btc/assay/services/trainer/rows"
)

// The parts that the unlabelled rows of a rows.Open are dealt into.
const (
	toTest = iota
	toCalibrate
	toFit
	unlabelledParts = 5
)

const (
	// One in calibrationPart of the training rows is held out.
	calibrationPart = 4
	// There is an unlabelled row for every few labelled ones, and at least minUnlabelled.
	labelledPerUnlabelled, minUnlabelled = 4, 500
)

// unlabelledIn gives those of some parts that a source has.
func (e *experiment) unlabelledIn(seen rows.Source, from, to int) (keys []uint64) {
	for i, key := range e.unlabelled.Keys {
		if part := i % unlabelledParts; from <= part && part <= to && int64(e.unlabelled.Steps[i]) <= seen.(rows.Pinned).Graph().Height {
			keys = append(keys, key)
		}
	}
	return keys
}

// withUnlabelled gives some labelled rows, and then some parts of the unlabelled as a last class.
func (e *experiment) withUnlabelled(seen rows.Source, some []int32, from, to int) (keys []uint64, y []int32) {
	more := e.unlabelledIn(seen, from, to)
	return append(dataset.Pick(e.labelled.Keys, some), more...),
		append(dataset.Pick(e.labelled.Y, some), slices.Repeat([]int32{int32(len(e.labelled.Classes))}, len(more))...)
}

// newcomers says that the test is of the rows that appear after a time, whoever's they are.
func (e *experiment) newcomers() bool {
	return e.unlabelled != nil && e.labelled.Groups == nil && e.req.GetFolds() == 0 && e.req.GetSplit() != "random"
}

// latest tests a share of the rows, however few classes those have.
func latest(s *dataset.Set, share float64) (evaluate.Split, error) {
	steps := slices.Sorted(slices.Values(s.Steps))
	if len(steps) == 0 || steps[int((1-share)*float64(len(steps)))] == steps[len(steps)-1] {
		return evaluate.Temporal(s, share)
	}
	return evaluate.After(s, steps[int((1-share)*float64(len(steps)))])
}

// everyFew holds out the second of every few groups of each class, in the order of
// their first rows. Unlike a test, it takes a class however small it is.
func everyFew(s *dataset.Set) (split evaluate.Split) {
	groups, held := make([]int, len(s.Classes)), map[uint64]bool{}
	for row, class := range s.Y {
		group := uint64(row)
		if s.Groups != nil {
			group = s.Groups[row]
		}
		if _, met := held[group]; !met {
			groups[class]++
			held[group] = groups[class]%calibrationPart == 2
		}
		if held[group] {
			split.Test = append(split.Test, int32(row))
		} else {
			split.Train = append(split.Train, int32(row))
		}
	}
	return split
}

// finish fits the training rows. For a rows.Open it calibrates too: a second model
// learns from part of those rows, split as the test rows were, and answers the rest.
func (e *experiment) finish(ctx context.Context, name string, seen rows.Source, train []int32, settings map[string]string) (*pipeline.Model, error) {
	if e.unlabelled == nil {
		return e.fit(ctx, name, seen, train, settings)
	}
	earlier, split := seen, everyFew(e.part(train))
	var err error
	if e.newcomers() {
		if split, err = latest(e.part(train), 1./calibrationPart); err == nil {
			earlier, err = seen.Until(ctx, split.Last)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("holding training rows out, to calibrate the confidence: %w", err)
	}
	trial, err := e.fit(ctx, name+" calibration", earlier, dataset.Pick(train, split.Train), settings)
	if err != nil {
		return nil, err
	}
	keys, y := e.withUnlabelled(seen, dataset.Pick(train, split.Test), toCalibrate, toCalibrate)
	trial.Calibration = nil
	p, err := trial.Predict(ctx, seen, keys)
	if err != nil {
		return nil, err
	}
	m, err := e.fit(ctx, name, seen, train, settings)
	if err == nil {
		m.Calibration = pipeline.Calibrate(p, y)
	}
	return m, err
}

// answers says how far the confidence can be trusted, on the test rows.
func (e *experiment) answers(ctx context.Context, m *pipeline.Model, y []int32, p dataset.Matrix) (*assayv1.Answers, error) {
	a := evaluate.Answers(y, p, e.req.GetMinConfidence())
	keys := e.unlabelledIn(e.source, toTest, toTest)
	p, err := m.Predict(ctx, e.source, keys)
	if err == nil && len(keys) > 0 {
		a.UnlabelledUnknownShare = new(evaluate.Answers(make([]int32, len(keys)), p, a.GetMinConfidence()).GetUnknownShare())
	}
	return a, err
}
