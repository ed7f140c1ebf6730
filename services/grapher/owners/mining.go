package owners

import (
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/sets"
)

// Owned gives every output that has an owner.
func Owned(candidates []*schema.Output, tx *Tx) []*schema.Output {
	return tx.where(candidates, func(*schema.Output) bool { return true })
}

// CoinbaseOutputs gives all the outputs of a coinbase, as one miner's.
func CoinbaseOutputs(candidates []*schema.Output, tx *Tx) []*schema.Output {
	if len(tx.In) > 0 {
		return candidates
	}
	return Owned(candidates, tx)
}

// PoolPayout gives all the outputs of a transaction that has very many. They
// are a pool's if PoolOf finds one.
func PoolPayout(candidates []*schema.Output, tx *Tx) []*schema.Output {
	if int64(len(tx.Out)) <= tx.PayoutAbove {
		return candidates
	}
	return Owned(candidates, tx)
}

// PoolOf gives the transaction's first address that is among those of pools, or 0.
func PoolOf(tx *Tx, pools sets.Marks) schema.Pos {
	for i := range tx.In {
		if in := &tx.In[i]; owned(&in.Coin) && pools.Has(in.Address) {
			return in.Address
		}
	}
	for i := range tx.Out {
		if out := &tx.Out[i]; owned(&out.Coin) && pools.Has(out.Address) {
			return out.Address
		}
	}
	return 0
}
