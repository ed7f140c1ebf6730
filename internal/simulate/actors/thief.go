package actors

import (
	"slices"

	"github.com/assay-btc/assay/internal/simulate/truth"
)

// theft is a plot: a thief robs an exchange, moves the loot about, and sells it.
type theft struct {
	thief, victim *service
	round         *round // that launders a part, or nil
	guest         guest
	route         []leg
}

type leg struct {
	step string
	coin coin
}

// scheduleTheft books the nth theft. Every other one goes through a mixer.
func (w *World) scheduleTheft(thief *service, n int) {
	t := &theft{thief: thief}
	if n%2 == 1 {
		w.attempt(w.shortPlotHeight(), func() bool { return w.steal(t) })
		return
	}
	t.round = w.mixerRound(n / 2)
	t.round.opened = func() { w.steal(t) }
	t.guest = guest{to: thief.owner, paid: func(c coin) {
		t.route = append(t.route, leg{truth.MixerPayout, c})
		w.soon(func() { w.cashOut(t, c) })
	}}
	// An early step, while the remainder is still many times the payout.
	steps := t.round.chains[0].steps[w.rand.Between(1, 6):]
	steps[slices.IndexFunc(steps, func(s step) bool { return s.shape == peel })].guest = &t.guest
	w.scheduleRound(t.round)
}

func (w *World) steal(t *theft) bool {
	loot := w.rand.Amount(2*btc, 12*btc)
	if t.victim = w.solvent(loot + btc); t.victim == nil || !w.beginPayout(t.victim, loot) {
		return false
	}
	w.pay(t.thief.usual().hold(), loot)
	w.payChange(t.victim.change())
	w.flee(t, leg{truth.Stolen, w.send()[0]}, w.rand.Between(1, sweepDelay-3))
	return true
}

// flee moves the loot once a block, selling some on the way, so that it is in time for the mixer's sweeper.
func (w *World) flee(t *theft, last leg, hops int) {
	t.route = append(t.route, last)
	w.at(w.height+1, func() {
		switch {
		case hops > 0:
			keep := last.coin.Value / 100 * w.rand.Amount(80, 95)
			if hops == 1 && t.round != nil {
				keep = w.rand.Amount(btc/4, btc/2)
			}
			w.begin(t.thief.owner, last.coin)
			w.pay(t.thief.fresh().hold(), keep)
			w.payChange(w.popular(w.exchanges).fresh())
			w.flee(t, leg{truth.Hop, w.send()[0]}, hops-1)
		case t.round != nil:
			paid := w.deposit(t.round, last.coin)
			t.route = append(t.route, leg{truth.MixerDeposit, paid})
			t.guest.value = paid.Value / 1000 * w.rand.Amount(970, 995) // less the mixer's fee
		default:
			w.cashOut(t, last.coin)
		}
	})
}

func (w *World) cashOut(t *theft, c coin) {
	w.begin(t.thief.owner, c)
	w.payRest(w.account(t.thief.owner).hold())
	paid := w.send()[0]
	w.deliver(paid, toCoins)
	t.route = append(t.route, leg{truth.ExchangeDeposit, paid})
	w.record.thefts = append(w.record.thefts, t)
}
