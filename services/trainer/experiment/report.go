package experiment

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"github.com/assay-btc/assay/internal/settings"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/evaluate"
	"github.com/assay-btc/assay/services/trainer/nn/nets"
	"github.com/assay-btc/assay/services/trainer/pipeline"
)

// drawnRows is how many test rows t-SNE lays out.
const drawnRows = 600

func (e *experiment) report(ctx context.Context, m *pipeline.Model, tested []int32, p dataset.Matrix) (_ *Result, err error) {
	r, y := e.record, dataset.Pick(e.labelled.Y, tested)
	r.Evaluation = evaluate.Score(y, p, e.labelled.Classes, dataset.Pick(e.labelled.Steps, tested))
	r.Metrics, r.Notes, r.Evaluation.Notes = r.Evaluation.GetMetrics(), append(r.Notes, r.Evaluation.GetNotes()...), nil
	r.Data.TestRows, r.SecondsPerEpoch = int64(len(tested)), e.journal.PerEpoch.Seconds()
	if r.Settings, err = settings.Struct(m.Learner); err != nil {
		return nil, err
	}
	if own, ok := m.Classifier.(interface{ Importance() []float64 }); ok {
		shares := own.Importance()
		r.Importance = importance(m.InputNames(r.GetFeatures(), len(shares)), shares)
	} else if e.unlabelled != nil {
		rises, err := e.shuffledLosses(ctx, m, tested)
		if err != nil {
			return nil, err
		}
		r.Importance = importance(r.GetFeatures(), rises)
	}
	if e.unlabelled != nil {
		if r.Answers, err = e.answers(ctx, m, y, p); err != nil {
			return nil, err
		}
	}
	if r.Evaluation.Embedding, err = e.layOut(ctx, m, tested); err != nil {
		return nil, err
	}
	ids, err := e.source.Names(ctx, dataset.Pick(e.labelled.Keys, tested))
	return &Result{m, r, &assayv1.Scores{Ids: ids, Probabilities: p.Data, Classes: y}}, err
}

func importance(names []string, gains []float64) (ranked []*assayv1.Importance) {
	var total float64
	for _, gain := range gains {
		total += gain
	}
	for i, gain := range gains {
		if gain > 0 {
			ranked = append(ranked, &assayv1.Importance{Name: names[i], Share: gain / total})
		}
	}
	slices.SortStableFunc(ranked, func(a, b *assayv1.Importance) int { return cmp.Compare(b.GetShare(), a.GetShare()) })
	return ranked
}

// layOut shows some test rows as the model sees them: a graph network's last
// hidden layer, or else the classifier's inputs.
func (e *experiment) layOut(ctx context.Context, m *pipeline.Model, tested []int32) (points []*assayv1.EmbeddedRow, err error) {
	drawn := slices.Clone(tested)
	dataset.Shuffle(rand.New(rand.NewPCG(e.req.GetSeed(), 2)), drawn)
	drawn = drawn[:min(len(drawn), drawnRows)]
	s, err := e.source.Around(ctx, dataset.Pick(e.labelled.Keys, drawn), m.Reach())
	if err != nil {
		return nil, err
	}
	x := m.Inputs(s, len(drawn))
	if m.ReadsEdges() {
		x = m.Classifier.(*nets.Model).Embed(x, s.Graph).Slice(0, len(drawn))
	}
	if x, err = evaluate.TSNE(ctx, x, e.req.GetSeed()); err != nil {
		return nil, err
	}
	for i, row := range drawn {
		points = append(points, &assayv1.EmbeddedRow{X: float64(x.Row(i)[0]), Y: float64(x.Row(i)[1]), Class: e.labelled.Y[row]})
	}
	return points, nil
}
