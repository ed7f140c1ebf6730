package trace

import (
	"cmp"
	"context"
	"slices"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/services/detector/mixer"
)

// Mixers knows the transactions of the chains that count as mixers.
type Mixers struct {
	txs map[schema.Pos]*mixerService
}

// mixerService is the chains that share a sweeper.
type mixerService struct {
	sweeper *schema.Transaction // nil for a chain that has none
	payouts []schema.Pos
}

// FindMixers reads them all.
func FindMixers(ctx context.Context, v *graph.View, s *mixer.Settings) (*Mixers, error) {
	ids, err := mixer.Mixers(ctx, v)
	if err != nil {
		return nil, err
	}
	chains, err := s.Chains(ctx, v, ids)
	m := &Mixers{txs: map[schema.Pos]*mixerService{}}
	for i := range chains {
		c := &chains[i]
		service := m.txs[c.Steps[0].Tx] // both rules may have found the chain
		if c.Sweeper != nil {
			service = cmp.Or(m.txs[c.Sweeper.Pos], service)
		}
		if service = cmp.Or(service, new(mixerService)); c.Sweeper != nil {
			service.sweeper, m.txs[c.Sweeper.Pos] = c.Sweeper, service
		}
		for _, step := range c.Steps {
			m.txs[step.Tx] = service
		}
		service.payouts = append(service.payouts, c.Txs(true)...)
	}
	return m, err
}

// Candidates lists what fits, in time and amount, on the other side of the
// mixer at which a trace ended: payouts going forward, and deposits going
// backward. The closest in amount comes first. None of them is tainted.
func (g *Ground) Candidates(ctx context.Context, end *End, backward bool) ([]Coin, error) {
	service := g.Mixers.txs[end.Next]
	var others []Coin
	if backward && service.sweeper != nil {
		others = graph.Column(service.sweeper.In, InputCoin)
	} else if !backward {
		payouts, err := g.Transactions(ctx, slices.Compact(slices.Sorted(slices.Values(service.payouts))))
		if err != nil {
			return nil, err
		}
		others = graph.Column(payouts, func(tx *schema.Transaction) Coin { return OutputCoin(mixer.Payout(tx)) })
	}
	others = append(others, end.Coin)
	times, err := g.Times(ctx, graph.Column(others, (*Coin).id))
	if err != nil {
		return nil, err
	}
	var fits []Coin
	for i, own := 0, len(others)-1; i < own; i++ {
		deposit, payout := own, i
		if backward {
			deposit, payout = i, own
		}
		in, out := others[deposit], others[payout]
		if in.Output < out.Output && times[payout]-times[deposit] <= g.Settings.MixerHours*3600 &&
			out.Value <= in.Value && float64(in.Value-out.Value)*100 <= float64(in.Value)*g.Settings.MixerFeePercent {
			fits = append(fits, others[i])
		}
	}
	gap := func(c Coin) int64 { return max(c.Value-end.Value, end.Value-c.Value) }
	slices.SortStableFunc(fits, func(a, b Coin) int { return cmp.Compare(gap(a), gap(b)) })
	return fits, nil
}
