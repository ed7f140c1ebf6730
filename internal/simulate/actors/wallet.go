package actors

import "github.com/assay-btc/assay/internal/simulate/forge"

// windfall is the number of everyday payments from which a wallet sells a coin
// rather than keeps it. Without that the plots would drain the exchanges.
const windfall = 24

// receive gives a wallet a coin.
func (w *World) receive(c coin) {
	if c.Value > windfall*w.unit && w.sellLater(c) {
		return
	}
	o := &w.owners[c.owner]
	o.coins = append(o.coins, c)
	if w.paidNext++; w.paidNext == len(w.paid) {
		w.paidNext = 0
	}
	w.paid[w.paidNext] = c.owner
}

func (w *World) sellLater(c coin) bool {
	return w.at(w.height+1+w.rand.Skewed(100), func() {
		o := &w.owners[c.owner]
		w.begin(o, c)
		if w.rand.OneIn(2) {
			w.pay(w.receiving(o), w.amount())
		}
		w.payChange(w.account(o))
		w.send()
	})
}

// spender picks a wallet and the index of a coin of its, or nil if that wallet will not spend.
func (w *World) spender() (*owner, int) {
	if w.needsYoungInputs() || w.rand.OneIn(32) {
		o := &w.owners[w.paid[w.rand.Below(len(w.paid))]]
		if len(o.coins) == 0 || o.saver {
			return nil, 0
		}
		return o, len(o.coins) - 1
	}
	o := w.anyWallet()
	if len(o.coins) == 0 || o.saver && !w.rand.OneIn(3) {
		return nil, 0
	}
	return o, w.rand.Below(len(o.coins))
}

// walletPayment is the commonest transaction: a few coins, one payee, and usually change.
func (w *World) walletPayment() bool {
	o, first := w.spender()
	if o == nil {
		return false
	}
	w.begin(o, take(&o.coins, first))
	inputs := 1
	if w.needsInputs() && !w.needsLightness() {
		inputs += w.rand.Skewed(6)
		if w.rand.OneIn(6) {
			inputs += w.rand.Below(24)
		}
	}
	d := &w.draft
	for len(o.coins) > 0 && (len(d.inputs) < inputs || d.balance < 8*dust) {
		w.spend(take(&o.coins, w.rand.Below(len(o.coins))))
	}
	if d.balance < 2*dust {
		return false // the owner gives up on these crumbs
	}
	if d.inputs[0].Address.Kind() == forge.P2TR && w.rand.OneIn(3) && !w.needsLightness() {
		d.Envelope = 60 + w.rand.Skewed(w.rand.Skewed(13_000)+1)
		d.weight += forge.EnvelopeWeight(d.Envelope)
	}
	if d.balance < 8*dust || w.rand.OneIn(6) {
		w.payRest(w.payeeOf(o))
	} else {
		w.pay(w.payeeOf(o), w.maybeRound(w.rand.Amount(d.balance/7, d.balance/4*3)))
		w.payChange(w.receiving(o))
	}
	if w.rand.OneIn(20) {
		w.note()
	}
	w.send()
	return true
}

// payeeOf picks whom a wallet pays.
func (w *World) payeeOf(o *owner) payee {
	switch n := w.rand.Below(100); {
	case n < 32:
		return w.account(o)
	case n < 44:
		return w.popular(w.gambling).usual()
	case n < 52:
		return w.popular(w.markets).fresh()
	case n < 55:
		return w.popular(w.charities).usual()
	default:
		return w.receiving(w.anyWallet())
	}
}
