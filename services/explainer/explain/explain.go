// Package explain picks the method for a model, and words and draws the result.
package explain

import (
	"context"
	"fmt"
	"time"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/explainer/gnnshap"
	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/evaluate"
	"github.com/assay-btc/assay/services/trainer/nn/nets"
	"github.com/assay-btc/assay/services/trainer/registry"
	"github.com/assay-btc/assay/services/trainer/rows"
)

// Options may be left empty.
type Options struct {
	Samples int
	Seed    uint64
}

// Row explains one row's score.
func Row(ctx context.Context, m registry.Loaded, source rows.Source, key uint64, o Options) (*assayv1.Explanation, error) {
	done, err := takeTurn(ctx)
	if err != nil {
		return nil, err
	}
	defer done()
	start := time.Now()
	all, err := subjectsOf(ctx, m, source, key)
	if err != nil {
		return nil, err
	}
	s := &all[0]
	ids, err := source.Names(ctx, []uint64{key})
	if err != nil {
		return nil, err
	}
	why := &assayv1.Explanation{Id: ids[0], Model: m.String(), Prediction: s.prediction, ClassExplained: m.Record.GetClasses()[s.class]}
	if why.Features, err = s.features(ctx, o); err != nil {
		return nil, err
	}
	s.measureFidelity(why.GetFeatures())
	if why.Edges, err = s.edges(ctx, source, o); err != nil {
		return nil, err
	}
	why.Account, why.Seconds = append(account(why, s.bounds()), s.caveats()...), time.Since(start).Seconds()
	return why, nil
}

// subject is one row, with the model as a function of that row's features.
type subject struct {
	registry.Loaded
	set *dataset.Set
	row []float32
	// background stands in for the features that are left out.
	background dataset.Matrix
	names      []string
	predict    func(rows dataset.Matrix) dataset.Matrix
	// class is the one that is scored, which need not be the predicted one.
	class, predicted int
	prediction       float64
	// unknown says that the model is too unsure to answer.
	unknown bool
	// inputs is a graph network's, for all of set, and messages how many it adds up for a row.
	inputs   dataset.Matrix
	messages int
}

// subjectsOf reads some rows together. A graph network takes only one.
func subjectsOf(ctx context.Context, m registry.Loaded, source rows.Source, keys ...uint64) (all []subject, err error) {
	f := m.Fitted
	if f.GetKind() == nets.LSTMTC {
		return nil, fmt.Errorf("model %s is an lstm-tc, whose %d inputs are too many to explain by sampling; `assay train gbt --task mixing` learns from the same rows, and is explained exactly", m.Entry, f.Background.Cols)
	}
	if f.Background.Rows == 0 {
		return nil, fmt.Errorf("model %s has no background rows to be explained by; train it again", m.Entry)
	}
	s := subject{Loaded: m, background: f.Background}
	if s.set, err = source.Around(ctx, keys, f.Reach()); err != nil {
		return nil, err
	}
	own := f.Widened(s.set, len(keys))
	s.names = f.WidenedNames(source.Columns(), own.Cols)
	classify := func(x dataset.Matrix) dataset.Matrix { return f.Classifier.Predict(x, dataset.Graph{}) }
	if f.ReadsEdges() {
		s.inputs = f.Inputs(s.set, 1)
		classify, s.messages = gnnshap.Features(f.Classifier.(*nets.Model), s.inputs, s.set.Graph, 0)
	}
	s.predict = func(x dataset.Matrix) dataset.Matrix { return f.Calibrated(classify(f.Prepared(x))) }
	p := s.predict(own)
	for i, predicted := range evaluate.Predicted(p) {
		s.row, s.class, s.predicted = own.Row(i), f.Scored(p, i), int(predicted)
		s.prediction = float64(p.Row(i)[s.class])
		s.unknown = f.Calibration != nil && float64(p.Row(i)[predicted]) < f.GetMinConfidence()
		all = append(all, s)
	}
	return all, nil
}
