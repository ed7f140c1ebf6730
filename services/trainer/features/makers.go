package features

import (
	"context"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/settings"
	"github.com/assay-btc/assay/services/grapher/owners"
)

// Makers gives each transaction's group: the entity behind its inputs, or one of its own if no one entity is.
func Makers(ctx context.Context, v *graph.View, txs []schema.Pos) ([]uint64, error) {
	stored, err := settings.Parse(v.Settings)
	if err != nil {
		return nil, err
	}
	return (&classifier{source: &Source{view: v}, rules: stored.Entities}).groups(ctx, txs)
}

// payers gives an address of the entity behind each transaction, or 0 if it
// has several makers, or none that is known.
func (c *classifier) payers(ctx context.Context, txs []schema.Pos) ([]schema.Pos, error) {
	payers, v := make([]schema.Pos, len(txs)), c.source.view
	return payers, c.source.scattered(ctx, txs, func(ctx context.Context, b *batch, items []int) error {
		if err := b.readSignings(ctx, v); err != nil {
			return err
		}
		for i, item := range items {
			if tx := &b.txs[i]; !c.rules.Shared(tx) {
				payers[item] = owners.Payer(tx.In, b.signingsOf(i))
			}
		}
		return graph.Scan(ctx, v, schema.CoinJoins, graph.Points(b.positions()), func(i int, _ *schema.CoinJoin, _ []byte) { payers[items[i]] = 0 })
	})
}

func (c *classifier) groups(ctx context.Context, txs []schema.Pos) ([]uint64, error) {
	payers, err := c.payers(ctx, txs)
	if err != nil {
		return nil, err
	}
	entities, err := c.source.view.Entities(ctx, payers)
	groups := make([]uint64, len(txs))
	for i, entity := range entities {
		if groups[i] = uint64(entity); entity == 0 {
			groups[i] = ownGroup | uint64(txs[i])
		}
	}
	return groups, err
}
