package experiment

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/evaluate"
	"github.com/assay-btc/assay/services/trainer/pipeline"
	"github.com/assay-btc/assay/services/trainer/rows"
)

const (
	gridFolds = 3
	maxTrials = 200
)

// gridValue keeps a list in brackets whole.
var gridValue = regexp.MustCompile(`\s*\[[^]]*]|[^,]+`)

// points lists every combination of a grid's values. An empty grid has one, which changes nothing.
func points(grid map[string]string) ([]map[string]string, error) {
	all := []map[string]string{{}}
	for _, name := range slices.Sorted(maps.Keys(grid)) {
		values := gridValue.FindAllString(grid[name], maxTrials+1)
		if values == nil {
			return nil, fmt.Errorf("the grid has no values for %.40q; give NAME=A,B", name)
		}
		var wider []map[string]string
		for _, point := range all {
			for _, value := range values {
				if wider = append(wider, maps.Clone(point)); len(wider) > maxTrials {
					return nil, fmt.Errorf("a grid may have at most %d points", maxTrials)
				}
				wider[len(wider)-1][name] = strings.TrimSpace(value)
			}
		}
		all = wider
	}
	return all, nil
}

// search fits the training rows with the grid's best point, judged on those rows alone.
func (e *experiment) search(ctx context.Context, name string, seen rows.Source, train []int32) (*pipeline.Model, error) {
	all, err := points(e.req.GetGrid())
	if err != nil {
		return nil, err
	}
	if len(all) == 1 {
		return e.finish(ctx, name, seen, train, all[0])
	}
	inner := e.part(train)
	folds, err := evaluate.Folds(inner, gridFolds, e.req.GetSeed())
	if err != nil {
		return nil, fmt.Errorf("the grid search: %w", err)
	}
	var best *assayv1.Trial
	e.record.Trials = nil
	for n, point := range all {
		trial := &assayv1.Trial{Settings: point}
		for k, fold := range folds {
			m, err := e.fit(ctx, fmt.Sprintf("%s trial %d.%d", name, n+1, k+1), seen, dataset.Pick(train, fold.Train), point)
			if err != nil {
				return nil, err
			}
			p, err := m.Predict(ctx, seen, dataset.Pick(e.labelled.Keys, dataset.Pick(train, fold.Test)))
			if err != nil {
				return nil, err
			}
			metrics := evaluate.Score(dataset.Pick(inner.Y, fold.Test), p, inner.Classes, nil).GetMetrics()
			if metrics.IllicitF1 != nil {
				trial.F1 += metrics.GetIllicitF1() / gridFolds
			} else {
				trial.F1 += metrics.GetMacroF1() / gridFolds
			}
		}
		if e.record.Trials = append(e.record.Trials, trial); best == nil || trial.GetF1() > best.GetF1() {
			best = trial
		}
	}
	return e.finish(ctx, name, seen, train, best.GetSettings())
}
