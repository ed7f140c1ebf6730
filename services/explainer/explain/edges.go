package explain

import (
	"context"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/explainer/gnnshap"
	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/nn/nets"
	"github.com/assay-btc/assay/services/trainer/rows"
)

const noEdges = "none"

func (s *subject) edges(ctx context.Context, source rows.Source, o Options) (*assayv1.EdgeAttribution, error) {
	if !s.Fitted.ReadsEdges() {
		return &assayv1.EdgeAttribution{Base: s.prediction, Method: noEdges}, nil
	}
	r, err := gnnshap.Edges(ctx, s.Fitted.Classifier.(*nets.Model), s.inputs, s.set.Graph, 0, s.class, gnnshap.Options{Samples: o.Samples, Seed: o.Seed})
	if err != nil {
		return nil, err
	}
	var ends []uint64
	spends := make(map[dataset.Edge]bool, len(r.Edges))
	for _, e := range r.Edges {
		ends, spends[e] = append(ends, s.set.Keys[e.From], s.set.Keys[e.To]), false
	}
	for _, e := range s.set.Graph.Edges {
		if _, player := spends[e]; player {
			spends[e] = true
		}
	}
	ids, err := source.Names(ctx, ends)
	if err != nil {
		return nil, err
	}
	a := &assayv1.EdgeAttribution{Base: r.Base, Method: method(r.Result), Samples: int64(r.Samples), Reachable: int64(r.Reachable)}
	for i, e := range r.Edges {
		a.Values = append(a.Values, &assayv1.EdgeValue{From: ids[2*i], To: ids[2*i+1], Value: r.Values[i], Error: r.Errors[i], WithMoney: spends[e]})
		a.SamplingError, a.FidelityPlus, a.FidelityMinus = max(a.SamplingError, r.Errors[i]), &r.FidelityPlus, &r.FidelityMinus
	}
	largestFirst(a.Values)
	return a, nil
}
