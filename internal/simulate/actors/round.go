package actors

import (
	"slices"

	"github.com/assay-btc/assay/internal/simulate/forge"
)

const (
	// sweepDelay is the number of blocks from a round's opening to its sweeper.
	sweepDelay = 8
	// lateDeposits make the transaction that spends a remainder a sweeper too.
	lateDeposits = sweeperInputs - 1
	// mostAbandoned limits the money that rounds leave unspent for good.
	mostAbandoned = 40
)

// round is a plot: customers deposit, a sweeper gathers the deposits, and one
// or two peel chains pay them out. A sweeper ends any chain that leads into it,
// and each remainder goes to another sweeper or nowhere, so no other
// transaction can lengthen a chain at either end.
type round struct {
	operator *service
	kind     forge.Kind
	flaw     string // "" for a mixer
	value    int64  // of the deposits for each chain, at least
	chains   []*peelChain
	opened   func() // if set, runs in the block in which the round opens

	deposits, late  []coin
	depositors      []forge.Address
	sweeper, closer uint32
	running         int
}

// scheduleRound books a round at a height from which it ends in time, with some blocks to spare.
func (w *World) scheduleRound(r *round) {
	const spare = 20
	latest := len(w.calendar) - 1
	for latest > firstPlot && !w.fits(r, latest+spare) {
		latest -= spare
	}
	start := w.rand.Between(firstPlot, max(firstPlot, latest))
	w.attempt(start, func() bool { return !w.fits(r, w.height) || w.openRound(r) })
}

// fits reports whether a round that opens at height ends within the calendar.
func (w *World) fits(r *round, height int) bool {
	for _, c := range r.chains {
		h := height + sweepDelay
		for _, s := range c.steps {
			h = w.heightAfter(h, s.wait)
		}
		if h+shortPlot >= len(w.calendar) {
			return false
		}
	}
	return true
}

func (w *World) openRound(r *round) bool {
	swept := w.rand.Between(sweeperInputs, 12)
	share := r.value * int64(len(r.chains)) / int64(swept)
	var funding []output
	for i, o := range w.strangers(swept + lateDeposits) {
		value := w.rand.Amount(share, share*3/2)
		if i >= swept {
			value = w.amount()
		}
		funding = append(funding, output{w.receiving(o).hold(), value})
	}
	coins, ok := w.withdraw(funding)
	if !ok {
		return false
	}
	for _, c := range coins[:swept] {
		w.at(w.height+w.rand.Below(sweepDelay), func() { w.deposit(r, c) })
	}
	for _, c := range coins[swept:] {
		w.at(w.height+w.rand.Below(sweepDelay), func() { r.late = append(r.late, w.payIn(r, c)) })
	}
	w.at(w.height+sweepDelay, func() { w.sweepRound(r) })
	if r.opened != nil {
		r.opened()
	}
	return true
}

// own is a new address of the operator's that only this round spends from.
func (r *round) own() payee { return r.operator.fresh().as(r.kind).hold() }

// deposit pays a customer's coin in for the round's sweeper.
func (w *World) deposit(r *round, c coin) coin {
	paid := w.payIn(r, c)
	r.deposits, r.depositors = append(r.deposits, paid), append(r.depositors, c.Address)
	return paid
}

func (w *World) payIn(r *round, c coin) coin {
	customer := &w.owners[c.owner]
	w.begin(customer, c)
	if c.Value > btc/2 && w.rand.OneIn(2) {
		w.pay(w.receiving(customer), w.amount())
	}
	w.payChange(r.own())
	return w.send()[0]
}

func (w *World) sweepRound(r *round) {
	w.begin(r.operator.owner, r.deposits...)
	if len(r.chains) == 2 {
		w.pay(r.own(), w.draft.balance/100*48)
	}
	w.payRest(r.own())
	heads := slices.Clone(w.send())
	r.sweeper, r.running = w.lastTx(), len(r.chains)
	if r.operator.main == 0 && r.flaw == "" {
		r.operator.main = heads[0].Address // a mixer reuses no address, so this is the one to label
	}
	for i, c := range r.chains {
		c.head = heads[i]
		w.bookStep(r, c)
	}
}

// closeRound sells the remainders through a sweeper, or abandons them.
func (w *World) closeRound(r *round) {
	w.record.rounds = append(w.record.rounds, r)
	if w.record.abandoned < mostAbandoned && w.rand.OneIn(4) {
		w.record.abandoned++
		return
	}
	w.soon(func() {
		w.begin(r.operator.owner, r.late...)
		for _, c := range r.chains {
			w.spend(c.head)
		}
		w.payRest(w.account(r.operator.owner))
		w.send()
		r.closer = w.lastTx()
	})
}
