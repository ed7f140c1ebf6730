package gateway

import (
	"cmp"
	"context"
	"slices"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/labels"
	"github.com/assay-btc/assay/internal/schema"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/detector/screen"
	"github.com/assay-btc/assay/services/detector/trace"
)

// nameExposure fills in each exposure's evidence.
func (q *query) nameExposure(ctx context.Context, g *trace.Ground, all []*screen.Exposure) error {
	txs := make([]schema.Pos, len(all))
	at := graph.Points(graph.Column(all, func(e **screen.Exposure) schema.Pos { return (*e).At }))
	err := cmp.Or( // each coin is in one of the two tables
		graph.Scan(ctx, q.View, schema.Outputs, at, func(i int, out *schema.Output, _ []byte) { txs[i] = out.Tx }),
		graph.Scan(ctx, q.View, schema.Inputs, at, func(i int, in *schema.Input, _ []byte) { txs[i] = in.Tx }))
	if err != nil {
		return err
	}
	others := graph.Column(all, func(e **screen.Exposure) schema.Pos { return (*e).Other })
	txids, badTxs := q.TxIDs(ctx, txs)
	keys, badKeys := q.Keys(ctx, others)
	entities, badEntities := q.Entities(ctx, others)
	if err := cmp.Or(badTxs, badKeys, badEntities); err != nil {
		return err
	}
	for i, e := range all {
		e.Txid, e.Counterparty = txids[i], q.address(keys[i])
		known := g.LabelsOf(e.Other, entities[i])
		if at := slices.IndexFunc(known, func(l labels.Label) bool { return l.Category == e.Category }); at >= 0 {
			e.Label = &known[at]
		}
	}
	return nil
}

func (s *subject) judge(rules *screen.Settings) *assayv1.Screening {
	verdict, a := rules.Judge(&s.Facts), s.answer
	a.Verdict, a.Caveats, a.Reasons, a.Labels = verdict.Verdict, verdict.Caveats, verdict.Reasons, labelMessages(slices.Concat(s.Own, s.Shared))
	if verdict.Risk >= 0 {
		a.Risk = new(int32(verdict.Risk))
	}
	if s.Result == nil {
		return a
	}
	if a.ReceivedSat = &s.Result.Received; s.deposit == nil {
		a.SentSat = &s.Result.Sent
	}
	for i := range s.Result.Exposure {
		e := &s.Result.Exposure[i]
		m := &assayv1.Exposure{
			Category: string(e.Category), Direction: e.Direction(), Hops: int32(e.Hops), ValueSat: e.Value, Share: s.Result.Share(e),
			Risk: int32(rules.Risk(s.Result, e)), Txid: e.Txid, Counterparty: e.Counterparty,
		}
		if e.Fiat != nil {
			m.ValueFiat = new(cents(*e.Fiat))
		}
		if e.Label != nil {
			m.Label = &e.Label.Label
		}
		a.Exposure = append(a.Exposure, m)
	}
	return a
}
