package watch

import (
	"context"
	"maps"
	"slices"

	"github.com/assay-btc/assay/internal/alerts"
	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/services/detector/mixer"
)

// verdicts lists the mixers, if a watch asks for them, and the first block whose
// payouts may count differently since next: a verdict reaches back to its chain's start.
func (p *pass) verdicts(ctx context.Context, next int64) (mixers []schema.Chain, from int64, err error) {
	if from = next; !slices.ContainsFunc(p.watches, func(w alerts.Watch) bool { return w.Mixer }) {
		return nil, from, nil
	}
	counted := map[schema.Chain]bool{}
	err = graph.Sweep(ctx, p.View, schema.Verdicts, p.Layers, 0, uint64(schema.End), func(v *schema.Verdict) {
		if counted[v.Chain] = true; v.Mixer == 0 {
			delete(counted, v.Chain)
		}
		if v.Tx.Height() >= next {
			from = min(from, mixer.FirstOf(v.Chain).Height())
		}
	})
	return slices.Sorted(maps.Keys(counted)), from, err
}

func (p *pass) findPayouts(ctx context.Context, mixers []schema.Chain) error {
	from, asked := p.from[alerts.Mixer]
	if !asked || from > p.to {
		return nil
	}
	var positions []schema.Pos
	layers := slices.DeleteFunc(slices.Clone(p.Layers), func(l graph.Layer) bool { return l.To < from })
	within := graph.Lookup{Layers: layers, Within: func(int) graph.Range { return graph.Heights(from, p.to) }}
	err := graph.Find(ctx, p.View, schema.Steps, mixers, within, func(_ int, s *schema.Step) {
		if s.Payout == 1 {
			positions = append(positions, s.Tx)
		}
	})
	if err != nil {
		return err
	}
	slices.Sort(positions)
	txs, err := p.Transactions(ctx, slices.Compact(positions))
	if err != nil {
		return err
	}
	for i := range txs { // only the recipient is a party to a payout
		txs[i].In, txs[i].Out = nil, []schema.Output{*mixer.Payout(&txs[i])}
	}
	ps, err := p.partiesIn(ctx, txs)
	if err != nil {
		return err
	}
	var hits []hit
	for i := range txs {
		payout := &txs[i].Out[0]
		add := func(w *alerts.Watch, name string) {
			if p.covers(w, alerts.Mixer, payout.Tx) && payout.Value >= w.MinSat {
				a := p.alert(w, alerts.Mixer, name)
				a.ReceivedSat, hits = payout.Value, append(hits, hit{Alert: a, tx: payout.Tx, address: payout.Address})
			}
		}
		for _, party := range ps.of(&txs[i]) {
			if party.watch >= 0 {
				add(&p.watches[party.watch], party.name)
			}
		}
		for j := range p.watches {
			if p.watches[j].Count == 0 {
				add(&p.watches[j], "")
			}
		}
	}
	return p.want(ctx, hits)
}
