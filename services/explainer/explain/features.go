package explain

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/explainer/shapley"
	"github.com/assay-btc/assay/services/explainer/treeshap"
	"github.com/assay-btc/assay/services/trainer/addresses"
	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/features"
	"github.com/assay-btc/assay/services/trainer/registry"
	"github.com/assay-btc/assay/services/trainer/tasks"
	"github.com/assay-btc/assay/services/trainer/trees"
)

// featureSamples is fewer than for edges, as each coalition takes a model call for each background row.
const featureSamples = 2000

// plainTrees gives a model's trees if they read the widened features themselves.
func plainTrees(m registry.Loaded) *trees.Model {
	forest, _ := m.Fitted.Classifier.(*trees.Model)
	if m.Fitted.Encoder != nil {
		return nil
	}
	return forest
}

func (s *subject) features(ctx context.Context, o Options) (a *assayv1.FeatureAttribution, err error) {
	a = new(assayv1.FeatureAttribution)
	var r shapley.Result
	var logOdds []float64
	if forest := plainTrees(s.Loaded); forest != nil {
		e := treeshap.New(forest)
		base, values, err := e.Values(ctx, dataset.Matrix{Rows: 1, Cols: len(s.row), Data: s.row}, s.class)
		if err != nil {
			return nil, err
		}
		a.Method, r = "treeshap", shapley.Result{Base: base, Values: values[0], Errors: make([]float64, len(s.row))}
		if e.Scale() == treeshap.ScaleLogOdds {
			if c := s.Fitted.Calibration; c != nil {
				base = c.LogOdds(base)
				floats.Scale(float64(c.Slope), values[0])
			}
			a.BaseLogOdds, logOdds = &base, values[0]
			r.Base, r.Values = treeshap.Probability(base, logOdds)
		}
	} else {
		samples, background := afford(cmp.Or(o.Samples, featureSamples), s.background.Rows, len(s.row), s.messages)
		s.background = evenly(s.background, background)
		if r, err = shapley.Features(ctx, s.predict, s.class, s.row, s.background, samples, o.Seed); err != nil {
			return nil, err
		}
		a.Method, a.Samples = method(r), int64(r.Samples)
	}
	a.Base = r.Base
	for i, value := range r.Values {
		v := &assayv1.FeatureValue{Name: s.names[i], Description: describe(s.Loaded, s.names[i]), Value: value, Error: r.Errors[i], FeatureValue: known(s.row[i])}
		if logOdds != nil {
			v.LogOdds = &logOdds[i]
		}
		a.Values, a.SamplingError = append(a.Values, v), max(a.SamplingError, r.Errors[i])
	}
	largestFirst(a.Values)
	return a, nil
}

func method(r shapley.Result) string {
	if r.Exact {
		return "exact"
	}
	return "sampled"
}

func largestFirst[V interface{ GetValue() float64 }](values []V) {
	slices.SortStableFunc(values, func(a, b V) int { return cmp.Compare(math.Abs(b.GetValue()), math.Abs(a.GetValue())) })
}

func known(value float32) *float64 {
	if wide := float64(value); !math.IsNaN(wide) && !math.IsInf(wide, 0) {
		return &wide
	}
	return nil
}

func ofAddresses(m registry.Loaded) bool {
	task, _ := tasks.Of(m.Record.GetRequest()) // its rows have been opened
	return task.Addresses
}

func describe(m registry.Loaded, name string) string {
	if ofAddresses(m) {
		return addresses.Describe(name)
	}
	for prefix, words := range map[string]string{"neighbour_mean_": "the neighbours' mean of ", "neighbour_max_": "the neighbours' highest of "} {
		if column, ok := strings.CutPrefix(name, prefix); ok {
			return words + features.Describe(column)
		}
	}
	return features.Describe(name)
}

func (s *subject) measureFidelity(a *assayv1.FeatureAttribution) {
	without := func(players []int) *float64 {
		background := s.background
		x := dataset.Matrix{Rows: background.Rows, Cols: len(s.row), Data: slices.Repeat(s.row, background.Rows)}
		for _, i := range players {
			column := slices.Index(s.names, a.GetValues()[i].GetName())
			for row := range x.Rows {
				x.Row(row)[column] = background.Row(row)[column]
			}
		}
		p, mean := s.predict(x), 0.0
		for row := range p.Rows {
			mean += float64(p.Row(row)[s.class]) / float64(p.Rows)
		}
		return new(math.Abs(mean - s.prediction))
	}
	support := make([]float64, len(a.GetValues()))
	for i, v := range a.GetValues() {
		if support[i] = v.GetValue(); s.class != s.predicted {
			support[i] = -v.GetValue()
		}
	}
	top, weakest := shapley.Extremes(support)
	a.FidelityPlus, a.FidelityMinus = without(top), without(weakest)
}
