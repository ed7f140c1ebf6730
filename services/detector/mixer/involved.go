package mixer

import (
	"context"
	"slices"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
)

// maxFrontier bounds each round of the search for the chains that a sweeper feeds.
const maxFrontier = 256

// Involving gives the chains of which a transaction is a step or the sweeper,
// oldest first. mixers is what Mixers gave.
func (s *Settings) Involving(ctx context.Context, v *graph.View, tx *schema.Transaction, mixers []schema.Chain) ([]Chain, error) {
	through, err := Through(ctx, v, []schema.Transaction{*tx})
	if err != nil {
		return nil, err
	}
	var ids []schema.Chain
	if s.Sweeper(&tx.Tx) {
		if ids, err = s.startingAfter(ctx, v, tx, mixers); err != nil {
			return nil, err
		}
	}
	for _, m := range through[0] {
		if m.Mixer {
			ids = append(ids, m.Chain)
		}
	}
	chains, err := s.Chains(ctx, v, slices.Compact(slices.Sorted(slices.Values(ids))))
	return slices.DeleteFunc(chains, func(c Chain) bool {
		return (c.Sweeper == nil || c.Sweeper.Pos != tx.Pos) && !slices.ContainsFunc(c.Steps, func(s schema.Step) bool { return s.Tx == tx.Pos })
	}), err
}

// startingAfter is the walk of findSweepers, forwards.
func (s *Settings) startingAfter(ctx context.Context, v *graph.View, sweeper *schema.Transaction, mixers []schema.Chain) (ids []schema.Chain, err error) {
	txs := []schema.Transaction{*sweeper}
	for range s.MaxAnomalies {
		var spenders []schema.Pos
		for i := range txs {
			spenders = append(spenders, graph.Column(txs[i].Out, func(o *schema.Output) schema.Pos { return o.SpentBy })...)
		}
		spenders = distinct(spenders)
		inputs, err := graph.Get(ctx, v, schema.Inputs, spenders[:min(len(spenders), maxFrontier)])
		if err != nil {
			return nil, err
		}
		next := distinct(graph.Column(inputs, func(in *schema.Input) schema.Pos { return in.Tx }))
		for _, tx := range next {
			for rule := range Rules {
				if _, is := slices.BinarySearch(mixers, ChainOf(tx, rule)); is {
					ids = append(ids, ChainOf(tx, rule))
				}
			}
		}
		if txs, err = v.Transactions(ctx, next); err != nil {
			return nil, err
		}
	}
	return ids, nil
}
