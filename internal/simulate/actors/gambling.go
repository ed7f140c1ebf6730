package actors

// payWinner answers the latest bets at once, out of those very coins. All bets
// go to one address a site, so these are the chain's busiest addresses.
func (w *World) payWinner() bool {
	site := w.popular(w.gambling)
	rest := len(site.coins) - w.rand.Between(1, 3)
	if rest < site.swept || site.coins[rest].Value < 8*dust {
		return w.rand.OneIn(4) && w.payout(site, w.rand.Between(1, 3))
	}
	w.begin(site.owner, site.coins[rest:]...)
	site.coins = site.coins[:rest]
	w.pay(w.receiving(w.anyWallet()), w.rand.Amount(w.draft.balance/4, w.draft.balance/4*3))
	w.payChange(site.usual())
	w.send()
	return true
}
