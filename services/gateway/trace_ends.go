package gateway

import (
	"context"
	"math"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/detector/trace"
)

func (q *query) nameEnds(ctx context.Context, g *trace.Ground, ends []trace.End, req *assayv1.TraceRequest) ([]*assayv1.TraceEnd, error) {
	names, err := q.nameCoins(ctx, graph.Column(ends, func(e *trace.End) trace.Coin { return e.Coin }))
	if err != nil {
		return nil, err
	}
	entities := make([]schema.Pos, len(ends))
	if len(g.Labels.ByEntity) > 0 {
		if entities, err = q.Entities(ctx, graph.Column(ends, func(e *trace.End) schema.Pos { return e.Address })); err != nil {
			return nil, err
		}
	}
	answers, series, clock, mixers := make([]*assayv1.TraceEnd, len(ends)), seriesOf(req.GetPrices()), trace.Clock{View: q.View}, 0
	var stopped []*assayv1.TraceEnd
	var stops []schema.Pos
	for i := 0; i < len(ends) && err == nil; i++ {
		e := &ends[i]
		a := &assayv1.TraceEnd{
			Txid: names[i].txid, Vout: names[i].vout, Address: names[i].address, TaintSat: e.Taint, Reason: e.Reason.String(), Hops: e.Hops,
			Labels: labelMessages(g.LabelsOf(e.Address, entities[i])),
		}
		if answers[i] = a; e.Value > 0 {
			a.ValueSat = &e.Value
		}
		if e.Next != 0 && e.Reason != trace.Coinbase {
			stopped, stops = append(stopped, a), append(stops, e.Next)
		}
		if e.Output != 0 {
			a.Height = new(e.Output.Height())
		}
		if e.Output != 0 && series != nil {
			var time int64
			time, err = clock.Time(ctx, e.Output)
			if price, ok := series.At(time); ok {
				a.TaintFiat = new(cents(price * float64(e.Taint) / 1e8))
			}
		}
		if e.Reason == trace.Mixer && mixers < maxMixerEnds && err == nil {
			mixers++
			a.Candidates, err = q.candidates(ctx, g, e, req.GetBackward())
		}
	}
	if err != nil {
		return nil, err
	}
	txids, err := q.TxIDs(ctx, stops)
	for i := range txids {
		stopped[i].StoppedAt = &txids[i]
	}
	return answers, err
}

func cents(amount float64) float64 { return math.Round(100*amount) / 100 }

func (q *query) candidates(ctx context.Context, g *trace.Ground, end *trace.End, backward bool) (candidates []*assayv1.Candidate, err error) {
	coins, err := g.Candidates(ctx, end, backward)
	if err != nil {
		return nil, err
	}
	names, err := q.nameCoins(ctx, coins)
	for i, n := range names {
		candidates = append(candidates, &assayv1.Candidate{Txid: n.txid, Vout: n.vout, Address: n.address, ValueSat: coins[i].Value})
	}
	return candidates, err
}
