package explain

import (
	"cmp"
	"context"
	"math"
	"slices"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer/registry"
	"github.com/assay-btc/assay/services/trainer/rows"
)

const (
	// drawnFeatures have each row's point in a summary.
	drawnFeatures = 20
	// summarySamples is few, since the errors of many rows average out.
	summarySamples = 1000
)

// SummaryRows is how many rows a model's summary can take in a few seconds.
func SummaryRows(m registry.Loaded) int {
	if plainTrees(m) != nil {
		return 500
	}
	return 60
}

// Summary explains some rows' features, and ranks the features by the mean size of their values.
func Summary(ctx context.Context, m registry.Loaded, source rows.Source, keys []uint64) (*assayv1.ModelExplanation, error) {
	done, err := takeTurn(ctx)
	if err != nil {
		return nil, err
	}
	defer done()
	together := max(len(keys), 1)
	if m.Fitted.ReadsEdges() {
		together = 1
	}
	var subjects []subject
	for some := range slices.Chunk(keys, together) {
		more, err := subjectsOf(ctx, m, source, some...)
		if err != nil {
			return nil, err
		}
		subjects = append(subjects, more...)
	}
	var all []*assayv1.FeatureSummary
	for _, s := range subjects {
		a, err := s.features(ctx, Options{Samples: summarySamples})
		if err != nil {
			return nil, err
		}
		values := map[string]float64{}
		for _, v := range a.GetValues() {
			values[v.GetName()] = v.GetValue()
		}
		for i, name := range s.names {
			if i == len(all) {
				all = append(all, &assayv1.FeatureSummary{Name: name, Description: describe(m, name)})
			}
			all[i].Importance += math.Abs(values[name]) / float64(len(keys))
			all[i].Points = append(all[i].Points, &assayv1.FeaturePoint{Value: values[name], FeatureValue: known(s.row[i])})
		}
	}
	slices.SortStableFunc(all, func(a, b *assayv1.FeatureSummary) int { return cmp.Compare(b.GetImportance(), a.GetImportance()) })
	for _, f := range all[min(len(all), drawnFeatures):] {
		f.Points = nil
	}
	return &assayv1.ModelExplanation{Model: m.String(), Rows: int64(len(keys)), Features: all}, nil
}
