package actors

import "github.com/assay-btc/assay/internal/simulate/forge"

// payVendors releases what a market held in escrow.
func (w *World) payVendors() bool {
	s := w.popular(w.markets)
	return w.payout(s, w.rand.Between(1, s.batch/2))
}

// twoSpenders picks different wallets and takes a coin from each; the first is worth at least need.
func (w *World) twoSpenders(need int64) (first, second coin, ok bool) {
	a, i := w.spender()
	b, j := w.spender()
	if a == nil || b == nil || a == b || a.coins[i].Value < need || b.coins[j].Address.Kind() > forge.P2TR {
		return coin{}, coin{}, false
	}
	return take(&a.coins, i), take(&b.coins, j), true
}

// trade sells a token that rides on a coin. The seller signs only its own input
// and the output of the same index, and the buyer builds the rest around them.
func (w *World) trade() bool {
	money, token, ok := w.twoSpenders(20 * dust)
	if !ok {
		return false
	}
	buyer, seller := &w.owners[money.owner], &w.owners[token.owner]
	price := w.maybeRound(w.rand.Amount(money.Value/8, money.Value/2))
	w.begin(buyer, money, token)
	w.draft.offer = 1
	w.pay(buyer.fresh().as(forge.P2TR), dust)
	w.pay(w.receiving(seller), token.Value+price)
	w.pay(w.popular(w.markets).usual(), max(dust, price/50))
	w.payRest(w.receiving(buyer))
	w.send()
	w.record.trades++
	return true
}
