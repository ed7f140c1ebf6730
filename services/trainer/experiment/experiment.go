// Package experiment trains a model and tests it honestly: it splits the
// labelled rows, searches a grid on the training side alone, and scores the rest.
package experiment

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/evaluate"
	"github.com/assay-btc/assay/services/trainer/pipeline"
	"github.com/assay-btc/assay/services/trainer/rows"
)

const (
	// A random split is the thesis's, so that the figures can be compared.
	randomTestShare = 0.2
)

// Result is a model with its record, which lacks only what the source knows.
type Result struct {
	Model  *pipeline.Model
	Record *assayv1.Model
	Tested *assayv1.Scores
}

type experiment struct {
	req      *assayv1.TrainRequest
	source   rows.Source
	labelled *dataset.Set
	journal  *pipeline.Journal
	record   *assayv1.Model
	// unlabelled is nil unless the source is a rows.Open.
	unlabelled *dataset.Set
}

// Run does all of a request that Check has passed.
func Run(ctx context.Context, req *assayv1.TrainRequest, source rows.Labelled, journal *pipeline.Journal) (*Result, error) {
	labelled, notes, err := source.Classes(ctx)
	if err != nil {
		return nil, err
	}
	e := &experiment{req, source, labelled, journal, &assayv1.Model{
		Name: req.GetName(), Kind: req.GetKind(), Task: req.GetTask(), Request: req, Notes: notes, Data: new(assayv1.Origin),
		Classes: labelled.Classes, Features: source.Columns(), FeaturesVersion: int32(source.Version()),
	}, nil}
	if open, ok := source.(rows.Open); ok {
		if e.unlabelled, err = open.Unlabelled(ctx, max(len(labelled.Y)/labelledPerUnlabelled, minUnlabelled)); err != nil {
			return nil, err
		}
	}
	if req.GetShuffleLabels() {
		dataset.Shuffle(rand.New(rand.NewPCG(req.GetSeed(), 1)), labelled.Y)
		e.record.Notes = append(e.record.Notes, "The labels were shuffled, as a control. This model knows nothing.")
	}
	splits, seen, err := e.split(ctx)
	if err != nil {
		return nil, err
	}
	if e.unlabelled != nil && labelled.Groups != nil && seen == source {
		e.record.Tested = "with owners and entities kept apart, " + e.record.Tested
	}
	var m *pipeline.Model
	var tested []int32
	var p dataset.Matrix
	for i, split := range splits {
		name := ""
		if len(splits) > 1 {
			name = fmt.Sprint("fold ", i+1)
		}
		if m, err = e.search(ctx, name, seen, split.Train); err != nil {
			return nil, err
		}
		scores, err := m.Predict(ctx, source, dataset.Pick(labelled.Keys, split.Test))
		if err != nil {
			return nil, err
		}
		tested, p = append(tested, split.Test...), p.Above(scores)
		e.record.Data.TrainRows = int64(len(split.Train))
		for _, note := range split.Notes {
			if !slices.Contains(e.record.Notes, note) {
				e.record.Notes = append(e.record.Notes, note)
			}
		}
	}
	if len(splits) > 1 {
		all := dataset.Labelled(labelled.Y)
		e.record.Data.TrainRows = int64(len(all))
		if m, err = e.search(ctx, "", seen, all); err != nil {
			return nil, err
		}
	}
	return e.report(ctx, m, tested, p)
}

// split also gives the source as training may see it.
func (e *experiment) split(ctx context.Context) (splits []evaluate.Split, seen rows.Source, err error) {
	var split evaluate.Split
	switch {
	case e.req.GetFolds() > 0:
		e.record.Tested = fmt.Sprintf("in %d stratified folds, which ignore time; the model was then fitted on all rows", e.req.GetFolds())
		splits, err = evaluate.Folds(e.labelled, int(e.req.GetFolds()), e.req.GetSeed())
		return splits, e.source, err
	case e.req.GetSplit() == "random":
		e.record.Tested = "on a random fifth of the rows, which ignores time and so flatters a model"
		split, err = evaluate.Random(e.labelled, randomTestShare, e.req.GetSeed())
		return []evaluate.Split{split}, e.source, err
	case e.req.LastStep != nil:
		split, err = evaluate.After(e.labelled, e.req.GetLastStep())
	case e.newcomers():
		split, err = latest(e.labelled, evaluate.DefaultTestShare)
	default:
		split, err = evaluate.Temporal(e.labelled, 0)
	}
	if err != nil {
		return nil, nil, err
	}
	if e.record.Tested = fmt.Sprint("on the blocks after height ", split.Last, ", with entities kept apart"); e.req.GetElliptic() != nil {
		e.record.Tested = fmt.Sprint("on the time steps after ", split.Last)
	} else if e.newcomers() {
		e.record.Tested = fmt.Sprint("on the addresses that first appear after height ", split.Last)
	}
	seen, err = e.source.Until(ctx, split.Last)
	return []evaluate.Split{split}, seen, err
}

func (e *experiment) fit(ctx context.Context, name string, seen rows.Source, train []int32, settings map[string]string) (*pipeline.Model, error) {
	recipe, err := pipeline.NewRecipe(e.req, settings)
	if err != nil {
		return nil, err
	}
	f := &pipeline.Fitting{
		Recipe: recipe, Source: seen, Keys: dataset.Pick(e.labelled.Keys, train), Y: dataset.Pick(e.labelled.Y, train),
		Classes: len(e.labelled.Classes), Name: name, Journal: e.journal,
	}
	if e.unlabelled == nil {
		return f.Fit(ctx)
	}
	f.Keys, f.Y = e.withUnlabelled(seen, train, toFit, unlabelledParts)
	f.Classes++
	m, err := f.Fit(ctx)
	if err == nil {
		m.Calibration = &pipeline.Calibration{Slope: 1}
	}
	return m, err
}

// part is some of the labelled rows, to be split again.
func (e *experiment) part(train []int32) *dataset.Set {
	return &dataset.Set{Y: dataset.Pick(e.labelled.Y, train), Classes: e.labelled.Classes, Steps: dataset.Pick(e.labelled.Steps, train), Groups: dataset.Pick(e.labelled.Groups, train)}
}
