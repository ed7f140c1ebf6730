package actors

import (
	"github.com/assay-btc/assay/internal/simulate/draw"
	"github.com/assay-btc/assay/internal/simulate/forge"
	"github.com/assay-btc/assay/internal/simulate/truth"
)

const (
	halvingBlocks = 150 // on regtest
	// busyBlock is the number of transactions a block from which a pool pays over 100 miners at once.
	busyBlock = 500
)

// openCoinbase picks the pool that mines the block.
func (w *World) openCoinbase() *service {
	pool := w.popular(w.named[truth.Pool])
	w.block.Miner, w.block.Tag = w.address(pool.usual()), "/"+pool.name+"/"
	w.block.Subsidy = 50 * btc >> (w.height / halvingBlocks)
	w.totals.Outputs += forge.CoinbaseOutputs
	return pool
}

// closeCoinbase books the reward, now that the fees are known, for when it matures.
func (w *World) closeCoinbase(pool *service) {
	b := w.block
	reward := coin{owner: pool.id, Coin: forge.Coin{
		Value: b.Subsidy + b.Fees, Tx: b.First, Height: b.Height, Address: b.Miner, Coinbase: true,
	}}
	w.at(w.height+maturity, func() {
		pool.reserve = append(pool.reserve, reward)
		if len(pool.reserve) == 2 || w.height < firstPlot || w.rand.OneIn(4) {
			w.payMiners(pool)
		}
	})
}

// payMiners shares out the pool's mature rewards and sells the rest to an exchange.
func (w *World) payMiners(pool *service) {
	w.begin(pool.owner, pool.reserve...)
	pool.reserve = pool.reserve[:0]
	miners := w.rand.Between(2, 8)
	if w.config.Transactions/int64(w.config.Blocks) >= busyBlock {
		miners = 101 + w.rand.Below(pool.batch)
	}
	if share := min(w.unit, w.draft.balance/int64(2*miners)); share >= 2*dust {
		for range miners {
			w.pay(w.receiving(w.anyWallet()), w.rand.Amount(share/2, share*3/2))
		}
	}
	w.payChange(draw.From(&w.rand, w.exchanges...).treasury())
	w.send()
}
