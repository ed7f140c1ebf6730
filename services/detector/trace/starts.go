package trace

import (
	"cmp"
	"context"
	"slices"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
)

// batch is how many things are read at a time where there may be millions.
const batch = 1 << 15

// EachCoin hands each the coins that some addresses received, and then spent,
// in the given transactions, which it sorts.
func (g *Ground) EachCoin(ctx context.Context, txs []schema.Pos, owned func(address schema.Pos) bool, each func(tx schema.Pos, coin Coin, received bool)) error {
	slices.Sort(txs)
	for some := range slices.Chunk(slices.Compact(txs), batch) {
		whole, err := g.Transactions(ctx, some)
		if err != nil {
			return err
		}
		for t := range whole {
			for i := range whole[t].Out {
				if out := &whole[t].Out[i]; out.Address != 0 && owned(out.Address) {
					each(out.Tx, OutputCoin(out), true)
				}
			}
			for i := range whole[t].In {
				if in := &whole[t].In[i]; in.Address != 0 && owned(in.Address) {
					each(in.Tx, InputCoin(in), false)
				}
			}
		}
	}
	return nil
}

// TxsOf lists each address's transactions within a period, oldest first.
func (g *Ground) TxsOf(ctx context.Context, addresses []schema.Pos, period Period) ([][]schema.Pos, error) {
	txs, err := g.Touching(ctx, addresses, graph.Everything, 0)
	clock := Clock{View: g.View}
	for i := 0; i < len(txs) && err == nil; i++ {
		txs[i], err = clock.Keep(ctx, period, txs[i])
	}
	return txs, err
}

// Received gives the coins that some addresses received or spent in some transactions, each once.
func (g *Ground) Received(ctx context.Context, addresses, txs []schema.Pos) ([]Coin, error) {
	owned := make(map[schema.Pos]bool, len(addresses))
	for _, a := range addresses {
		owned[a] = true
	}
	var coins []Coin
	err := g.EachCoin(ctx, txs, func(a schema.Pos) bool { return owned[a] }, func(_ schema.Pos, coin Coin, _ bool) { coins = append(coins, coin) })
	slices.SortFunc(coins, func(a, b Coin) int { return cmp.Or(cmp.Compare(a.Output, b.Output), cmp.Compare(a.Input, b.Input)) })
	return slices.Compact(coins), err
}
