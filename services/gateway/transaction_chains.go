package gateway

import (
	"context"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/detector/mixer"
)

// chainFeatures describes the chains in which one transaction is a candidate.
func (q *query) chainFeatures(ctx context.Context, one []schema.Transaction) (features []*assayv1.ChainFeatures, err error) {
	places, chains, err := q.settings.Mixer.Places(ctx, q.View, one)
	if err != nil {
		return nil, err
	}
	firsts, err := q.TxIDs(ctx, graph.Column(places, func(p *mixer.Place) schema.Pos { return mixer.FirstOf(chains[p.Chain].ID) }))
	for i := 0; i < len(places) && err == nil; i++ {
		c := &chains[places[i].Chain]
		backward, forward := c.Around(places[i].Step)
		f := &assayv1.ChainFeatures{
			Rule: mixer.RuleOf(c.ID).String(), Chain: firsts[i], Mixer: c.Mixer, Length: int64(len(c.Steps)), Backward: side(backward), Forward: side(forward),
		}
		if gap, ok := c.MedianGap(); ok {
			f.MedianGapMinutes = &gap
		}
		f.Sweeper, err = q.sweeper(ctx, c.Sweeper)
		features = append(features, f)
	}
	return features, err
}

func side(s mixer.Side) *assayv1.ChainSide {
	return &assayv1.ChainSide{Length: s.Length, Anomalies: s.Anomalies, Patterns: s.Patterns}
}
