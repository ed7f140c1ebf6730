package actors

import (
	"github.com/assay-btc/assay/internal/simulate/forge"
	"github.com/assay-btc/assay/internal/simulate/truth"
)

// draft is the transaction being put together.
//
// One owner's transaction has at most 2 inputs or at most 4 outputs. Every
// CoinJoin rule needs more of both, so none matches by accident.
type draft struct {
	forge.Tx
	inputs  []coin
	outputs []output
	held    []coin
	balance int64 // inputs less outputs
	weight  int
	feeRate int64
	offer   int  // index of the seller's input, or -1
	planted bool // a step of a planted chain, which may be as long as it likes
}

type output struct {
	payee
	value int64
}

// begin starts a transaction made by the author's software.
func (w *World) begin(author *owner, inputs ...coin) {
	d := &w.draft
	d.Tx = forge.Tx{Version: uint32(author.version), Sequence: author.sequence}
	d.inputs, d.outputs, d.balance, d.weight = d.inputs[:0], d.outputs[:0], 0, forge.TxWeight
	d.feeRate, d.offer, d.planted = int64(author.feeRate), -1, false
	if author.locks {
		d.LockTime = uint32(w.height - 1)
		if author.id%16 == 0 {
			d.LockTime = w.times[w.height-12] // before the median time of the last 11 blocks
		}
	}
	for _, c := range inputs {
		w.spend(c)
	}
}

func (w *World) spend(c coin) {
	d := &w.draft
	d.inputs = append(d.inputs, c)
	d.balance += c.Value
	d.weight += c.Address.Kind().InputWeight()
}

func (w *World) pay(to payee, value int64) {
	d := &w.draft
	d.outputs = append(d.outputs, output{to, value})
	d.balance -= value
	d.weight += to.kind.OutputWeight()
}

// payRest pays out all that is left but the fee, which never takes over a quarter of it.
func (w *World) payRest(to payee) {
	d := &w.draft
	fee := d.feeRate * int64(d.weight+to.kind.OutputWeight()) / 4
	w.pay(to, d.balance-min(fee, d.balance/4))
}

// payChange is payRest to a random place among the outputs.
func (w *World) payChange(to payee) {
	w.payRest(to)
	outputs := w.draft.outputs
	i, last := w.rand.Below(len(outputs)), len(outputs)-1
	outputs[i], outputs[last] = outputs[last], outputs[i]
}

// note adds an OP_RETURN output.
func (w *World) note() { w.pay(payee{kind: forge.OpReturn}, 0) }

// send adds the draft to the block and hands out its coins. It returns the held
// ones, in output order, in a slice that the next send overwrites.
func (w *World) send() []coin {
	d, b := &w.draft, w.block
	onward, largest := w.followTrail()
	d.Inputs, d.Outputs = len(d.inputs), len(d.outputs)
	b.Txs = append(b.Txs, d.Tx)
	b.Fees += d.balance
	w.weight += d.weight

	for i := range d.inputs {
		b.Inputs = append(b.Inputs, forge.Input{Coin: d.inputs[i].Coin, Offer: i == d.offer})
		if w.height-int(d.inputs[i].Height) < youngBlocks {
			w.youngInputs++
		}
	}
	d.held = d.held[:0]
	for i, out := range d.outputs {
		c := coin{owner: out.owner, Coin: forge.Coin{
			Value: out.value, Tx: uint32(w.totals.Transactions), Height: b.Height, Address: w.address(out.payee), Vout: uint16(i),
		}}
		if out.value == largest {
			c.trail = onward
		}
		b.Outputs = append(b.Outputs, forge.Output{Value: c.Value, Address: c.Address})
		w.deliver(c, out.fate)
	}
	w.totals.Transactions++
	w.totals.Inputs += int64(d.Inputs)
	w.totals.Outputs += int64(d.Outputs)
	return d.held
}

// lastTx is the number of the transaction sent last.
func (w *World) lastTx() uint32 { return uint32(w.totals.Transactions - 1) }

func (w *World) deliver(c coin, f fate) {
	switch {
	case c.Address.Kind() == forge.OpReturn:
	case f == held:
		w.draft.held = append(w.draft.held, c)
	case f == toReserve:
		s := &w.services[c.owner]
		s.reserve = append(s.reserve, c)
	case int(c.owner) < len(w.services):
		o := &w.owners[c.owner]
		o.coins = append(o.coins, c)
	default:
		w.receive(c)
	}
}

// address numbers an address only when it is paid, so every number is on the chain.
func (w *World) address(p payee) forge.Address {
	switch {
	case p.kind == forge.OpReturn:
		return forge.NewAddress(uint32(w.rand.Below(1<<28)), p.kind)
	case p.reused == nil:
		return w.newAddress(p.owner, p.kind)
	case *p.reused == 0:
		*p.reused = w.newAddress(p.owner, p.kind)
	}
	return *p.reused
}

func (w *World) newAddress(owner uint32, k forge.Kind) forge.Address {
	w.numbered++
	if k.Printable() {
		w.totals.Addresses++
	}
	w.holdings = truth.AppendHolding(w.holdings, owner, k)
	return forge.NewAddress(w.numbered, k)
}
