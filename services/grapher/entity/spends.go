package entity

import (
	"context"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
)

const spendBatch = 512

// OwnSpends gives up to n transactions, newest first, that the entity made
// alone: it has all their inputs, and they are no CoinJoins.
func (h *History) OwnSpends(ctx context.Context, n int) (spends []schema.Pos, err error) {
	for end := len(h.Txs); end > 0 && len(spends) < n; end -= spendBatch {
		some := h.Txs[max(0, end-spendBatch):end]
		txs, err := graph.Get(ctx, h.View, schema.Txs, some)
		if err != nil {
			return nil, err
		}
		shared := make([]bool, len(some))
		err = graph.Scan(ctx, h.View, schema.Inputs, graph.Column(txs, graph.InputsOf), func(i int, in *schema.Input, _ []byte) {
			shared[i] = shared[i] || !h.holds(in.Address)
		})
		if err == nil {
			err = graph.Scan(ctx, h.View, schema.CoinJoins, graph.Points(some), func(i int, _ *schema.CoinJoin, _ []byte) { shared[i] = true })
		}
		if err != nil {
			return nil, err
		}
		for i := len(some) - 1; i >= 0 && len(spends) < n; i-- {
			if txs[i].Inputs > 0 && !shared[i] {
				spends = append(spends, some[i])
			}
		}
	}
	return spends, nil
}
