package mixer

import (
	"context"
	"slices"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
)

// service gives Roles.Service, from the transactions of the chain's steps.
func (c *Chain) service(txs []schema.Transaction) (addresses []schema.Pos) {
	for i := range c.Steps {
		// An anomaly's other inputs and outputs may be anyone's.
		if addresses = append(addresses, txs[i].Largest().Address); c.Steps[i].Payout == 1 {
			addresses = append(addresses, txs[i].In[0].Address)
		}
	}
	if c.Sweeper != nil {
		for _, in := range c.Sweeper.In {
			addresses = append(addresses, in.Address)
		}
		for _, out := range c.Sweeper.Out {
			addresses = append(addresses, out.Address)
		}
	}
	return distinct(addresses)
}

// ServiceAddresses gives Roles.Service for each of some mixers' chains, and
// nothing for one that Repeats.
func (s *Settings) ServiceAddresses(ctx context.Context, v *graph.View, ids []schema.Chain) ([][]schema.Pos, error) {
	chains, err := s.Chains(ctx, v, ids)
	if err != nil {
		return nil, err
	}
	var steps []schema.Pos
	for i := range chains {
		c := &chains[i]
		// Most repeats follow their twin, which spares looking them up.
		repeats := i > 0 && ids[i-1] == ChainOf(FirstOf(c.ID), P2SH) && slices.Equal(c.Txs(true), chains[i-1].Txs(true))
		if !repeats {
			if repeats, err = Repeats(ctx, v, c); err != nil {
				return nil, err
			}
		}
		if repeats {
			*c = Chain{}
		}
		steps = append(steps, graph.Column(c.Steps, func(s *schema.Step) schema.Pos { return s.Tx })...)
	}
	txs, err := v.Transactions(ctx, steps)
	if err != nil {
		return nil, err
	}
	return graph.Column(chains, func(c *Chain) []schema.Pos {
		own := txs[:len(c.Steps)]
		txs = txs[len(own):]
		return c.service(own)
	}), nil
}

// Near lists, oldest first, the mixers' chains of which one of some
// transactions is a step or may be the sweeper.
func (s *Settings) Near(ctx context.Context, v *graph.View, positions []schema.Pos) (near []schema.Chain, err error) {
	for ahead := 0; len(positions) > 0; ahead++ {
		txs, err := v.Transactions(ctx, positions)
		if err != nil {
			return nil, err
		}
		through, err := Through(ctx, v, txs)
		if err != nil {
			return nil, err
		}
		var spenders []schema.Pos
		for i := range txs {
			for _, m := range through[i] {
				if m.Mixer {
					near = append(near, m.Chain)
				}
			}
			// This retraces findSweepers, which ends at the first sweeper.
			if ahead < s.MaxAnomalies && s.Sweeper(&txs[i].Tx) == (ahead == 0) {
				spenders = append(spenders, graph.Column(txs[i].Out, func(out *schema.Output) schema.Pos { return out.SpentBy })...)
			}
		}
		if positions, err = spentAsLargest(ctx, v, distinct(spenders)); err != nil {
			return nil, err
		}
	}
	slices.Sort(near)
	return slices.Compact(near), nil
}

// spentAsLargest gives the transactions in which one of some inputs is the largest.
func spentAsLargest(ctx context.Context, v *graph.View, spenders []schema.Pos) (found []schema.Pos, err error) {
	inputs, err := graph.Get(ctx, v, schema.Inputs, spenders)
	if err != nil {
		return nil, err
	}
	txs, err := v.Transactions(ctx, distinct(graph.Column(inputs, func(in *schema.Input) schema.Pos { return in.Tx })))
	prevs := distinct(graph.Column(inputs, func(in *schema.Input) schema.Pos { return in.Prev }))
	for i := range txs {
		if _, largest := slices.BinarySearch(prevs, largestInput(&txs[i])); largest {
			found = append(found, txs[i].Pos)
		}
	}
	return found, err
}
