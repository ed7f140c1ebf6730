package entity

import (
	"context"
	"slices"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/services/grapher/owners"
)

// explain fills in the Step of each merge, and climbs from its two addresses.
func (l *mergeLog) explain(ctx context.Context, merges []*merge) error {
	explained := func(m *merge) bool { return m.To != 0 }
	merges = slices.DeleteFunc(slices.Clone(merges), explained)
	if l.served++; len(merges) == 0 {
		return nil
	}
	merges, err := l.ahead(ctx, merges)
	if err != nil {
		return err
	}
	merges = slices.DeleteFunc(merges, explained)
	causes := func(outputs bool) []graph.Range {
		return graph.Column(merges, func(m **merge) graph.Range {
			if cause := (*m).Input; cause.IsOutput() == outputs {
				return graph.Range{From: cause, To: cause}
			}
			return graph.Range{From: 1}
		})
	}
	err = graph.Scan(ctx, l.View, schema.Inputs, causes(false), func(i int, in *schema.Input, _ []byte) { merges[i].Tx, merges[i].To = in.Tx, in.Address })
	if err != nil {
		return err
	}
	err = graph.Scan(ctx, l.View, schema.Outputs, causes(true), func(i int, out *schema.Output, _ []byte) { merges[i].Tx, merges[i].To = out.Tx, out.Address })
	if err != nil {
		return err
	}
	payers, err := l.payers(ctx, graph.Column(merges, func(m **merge) schema.Pos { return (*m).Tx }))
	if err != nil {
		return err
	}
	var ends []schema.Pos
	for _, m := range merges {
		if m.From = payers[m.Tx]; m.Input.IsOutput() && l.Layered.Anchor(m.Tx) != 0 {
			m.From = l.Layered.Anchor(m.Tx)
		}
		ends = append(ends, m.From, m.To)
	}
	return l.climb(ctx, ends)
}

// payers gives the owners.Payer of each transaction.
func (l *mergeLog) payers(ctx context.Context, positions []schema.Pos) (map[schema.Pos]schema.Pos, error) {
	txs, err := graph.Get(ctx, l.View, schema.Txs, distinct(positions))
	if err != nil {
		return nil, err
	}
	all, inputs, signings := graph.Column(txs, graph.InputsOf), make([][]schema.Input, len(txs)), make([][]schema.Signing, len(txs))
	if err := graph.Scan(ctx, l.View, schema.Inputs, all, func(i int, in *schema.Input, _ []byte) { inputs[i] = append(inputs[i], *in) }); err != nil {
		return nil, err
	}
	if err := graph.Scan(ctx, l.View, schema.Signings, all, func(i int, s *schema.Signing, _ []byte) { signings[i] = append(signings[i], *s) }); err != nil {
		return nil, err
	}
	payers := make(map[schema.Pos]schema.Pos, len(txs))
	for i := range txs {
		payers[txs[i].Pos] = owners.Payer(inputs[i], signings[i])
	}
	return payers, nil
}

// distinct sorts positions in place, and drops repeats.
func distinct(positions []schema.Pos) []schema.Pos {
	slices.Sort(positions)
	return slices.Compact(positions)
}
