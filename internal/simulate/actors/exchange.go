package actors

import (
	"slices"

	"github.com/assay-btc/assay/internal/simulate/draw"
)

// account is an owner's deposit address, which belongs to its exchange.
func (w *World) account(o *owner) payee {
	p := w.exchanges[o.exchange].fresh()
	p.reused = &o.account
	return p
}

// withdrawal pays one customer. From a large reserve that makes a mixer
// candidate, and a few in a row make a short chain.
func (w *World) withdrawal() bool { return w.payout(w.popular(w.exchanges), 1) }

func (w *World) batchWithdrawal() bool {
	s := w.solvent(10 * w.unit)
	return s != nil && w.payout(s, w.rand.Between(2, s.batch))
}

// solvent returns an exchange that has a coin worth need, or nil.
func (w *World) solvent(need int64) *service {
	first := w.rand.Skewed(len(w.exchanges))
	for i := range w.exchanges {
		s := w.exchanges[(first+i)%len(w.exchanges)]
		if _, value := s.largest(); value >= need {
			return s
		}
	}
	return nil
}

// withdraw has an exchange pay the outputs, and returns the held ones' coins in
// order. It reports false, and sends nothing, if no exchange can.
func (w *World) withdraw(outputs []output) ([]coin, bool) {
	need := btc / 100
	for _, out := range outputs {
		need += out.value
	}
	s := w.solvent(need)
	if s == nil || !w.beginPayout(s, need) {
		return nil, false
	}
	for _, out := range outputs {
		w.pay(out.payee, out.value)
	}
	w.payRest(s.change())
	return slices.Clone(w.send()), true
}

// equalPayout is a promotion: equal outputs, at values that CoinJoins use too, from one input.
func (w *World) equalPayout() bool {
	value := draw.From(&w.rand, btc/2000, btc/1000, btc/1000, btc/100, btc/10)
	var outputs []output
	for _, o := range w.strangers(w.rand.Between(5, 20)) {
		outputs = append(outputs, output{o.fresh(), value})
	}
	_, ok := w.withdraw(outputs)
	if ok {
		w.record.equalPayouts = append(w.record.equalPayouts, w.lastTx())
	}
	return ok
}
