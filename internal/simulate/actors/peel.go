package actors

import "github.com/assay-btc/assay/internal/simulate/forge"

// shape is the form of one step of a peel chain.
type shape uint8

const (
	peel       shape = iota // a small payout and the remainder
	evenPeel                // the remainder is only about four times the payout
	switchPeel              // the remainder changes its script type
	doublePeel              // two payouts
	move                    // no payout
)

type step struct {
	shape shape
	wait  int // seconds of block time since the step before, at least
	guest *guest
}

// guest is a customer whose payout another plot goes on with.
type guest struct {
	to    *owner
	value int64 // 0 if the customer never came
	paid  func(coin)
}

// peelChain is the steps of one chain, and what became of those taken so far.
type peelChain struct {
	steps []step
	floor int64 // that ordinary payouts leave in the remainder
	head  coin

	payouts, anomalies []uint32
	recipients         []forge.Address
}

// newPeelChain returns n plain steps, each waiting lo to hi minutes.
func (w *World) newPeelChain(n, lo, hi int) *peelChain {
	c := &peelChain{steps: make([]step, n), floor: btc * 12 / 10}
	for i := range c.steps {
		c.steps[i].wait = w.rand.Between(lo*minute, hi*minute)
	}
	return c
}

func (w *World) bookStep(r *round, c *peelChain) {
	w.at(w.heightAfter(w.height, c.steps[0].wait), func() {
		w.takeStep(r, c)
		if c.steps = c.steps[1:]; len(c.steps) > 0 {
			w.bookStep(r, c)
		} else if r.running--; r.running == 0 {
			w.closeRound(r)
		}
	})
}

func (w *World) takeStep(r *round, c *peelChain) {
	s, value := c.steps[0], c.head.Value
	// Under two shares a step keeps the remainder above the floor, and a
	// seventh of the input keeps it over five times the payout.
	share := max(4*dust, (value-c.floor)/int64(len(c.steps)+2))
	payout := w.maybeRound(min(w.rand.Amount(share/4, share*7/4), value/7))
	to, rest := w.receiving(w.anyWallet()), r.own().as(c.head.Address.Kind())
	forGuest := s.guest != nil && s.guest.value > 0
	if forGuest {
		to, payout = s.guest.to.fresh().hold(), s.guest.value
	}

	w.begin(r.operator.owner, c.head)
	w.draft.planted = true
	switch s.shape {
	case peel:
		w.pay(to, payout)
	case evenPeel:
		w.pay(to, value/100*w.rand.Amount(17, 20))
	case switchPeel:
		w.pay(to, payout)
		if rest.kind = forge.P2SHWitness; c.head.Address.Kind().String() == rest.kind.String() {
			rest.kind = forge.P2WPKH
		}
	case doublePeel:
		w.pay(to, payout/3)
		w.pay(w.receiving(w.anyWallet()), payout/2)
	case move:
	}
	w.payChange(rest)
	for _, kept := range w.send() {
		if kept.owner == r.operator.id {
			c.head = kept
		} else if forGuest {
			s.guest.paid(kept)
		}
	}

	if len(w.draft.outputs) != 2 {
		c.anomalies = append(c.anomalies, w.lastTx())
		return
	}
	outputs := w.block.Outputs[len(w.block.Outputs)-2:]
	c.payouts, c.recipients = append(c.payouts, w.lastTx()), append(c.recipients, outputs[1-c.head.Vout].Address)
}
