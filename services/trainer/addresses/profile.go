package addresses

import (
	"math"
	"slices"

	"github.com/btcsuite/btcd/txscript/v2"

	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/script"
)

// profile is an address's totals, and what its newest transactions were like.
type profile struct {
	total     schema.Total
	kind      script.Type
	age, idle int64

	// Of each transaction.
	size, time series
	// Of each that pays it.
	received, payers, paidWith, receivedShare, mined, round series
	// Of each that spends from it.
	sent, payees, spentWith, sentShare, change, fee                        series
	version, lockHeight, lockTime, feeRate, inputWeight, waitLow, waitHigh series
	// Of each of its inputs.
	held, final, replaceable, zero series

	// oldest is the first transaction that counts.
	oldest schema.Pos
	// now is its part in the transaction that is being read.
	now part
}

type part struct {
	schema.Amounts
	paid, spent bool
}

// event is a transaction with all that a profile takes from it.
type event struct {
	*schema.Transaction
	detail   *schema.Detail
	signings []schema.Signing
	time     int64

	in, out, fee int64
	priced       bool
	// ages are those of the coins that it spends, in blocks and in order.
	ages []int64
}

// tell adds the event to the profiles of its addresses.
func (e *event) tell(profiles map[schema.Pos]*profile) {
	var touched []*profile
	of := func(c *schema.Coin) *profile {
		p := profiles[c.Address]
		if p == nil || e.Pos < p.oldest {
			return nil
		}
		if p.now == (part{}) {
			touched, p.kind = append(touched, p), c.Type()
		}
		return p
	}
	for i := range e.In {
		in := &e.In[i]
		if e.in += in.Value; in.Prev != 0 {
			e.ages = append(e.ages, e.Pos.Height()-in.Prev.Height())
		}
		if p := of(&in.Coin); p != nil {
			p.addInput(in, e.signings[i].Sequence.Number())
		}
	}
	for i := range e.Out {
		e.out += e.Out[i].Value
		if p := of(&e.Out[i].Coin); p != nil {
			p.now.Received, p.now.paid = p.now.Received+e.Out[i].Value, true
		}
	}
	slices.Sort(e.ages)
	e.fee, e.priced = e.Fee()
	for _, p := range touched {
		p.add(e)
	}
}

func (p *profile) addInput(in *schema.Input, sequence uint32) {
	p.now.Add(in.Amounts())
	if p.now.spent = true; in.Prev != 0 {
		p.held.add(float64(in.Pos.Height() - in.Prev.Height()))
	}
	p.final.add(flag(sequence == math.MaxUint32))
	p.replaceable.add(flag(sequence < math.MaxUint32-1))
	p.zero.add(flag(sequence == 0))
}

// roundSat divides a round amount.
const roundSat = 1000

func (p *profile) add(e *event) {
	p.total.Count++
	p.total.Add(p.now.Amounts)
	p.size.add(float64(e.detail.Size))
	if p.time.add(float64(e.time)); p.now.paid {
		p.received.add(float64(p.now.Received))
		p.payers.add(float64(len(e.In)))
		p.paidWith.add(float64(len(e.Out)))
		p.receivedShare.add(float64(p.now.Received) / float64(max(e.out, 1)))
		p.mined.add(flag(len(e.In) == 0))
		p.round.add(flag(p.now.Received%roundSat == 0))
	}
	if p.now.spent {
		p.addPayment(e)
	}
	p.now = part{}
}

func (p *profile) addPayment(e *event) {
	p.sent.add(float64(p.now.Sent))
	p.payees.add(float64(len(e.Out)))
	p.spentWith.add(float64(len(e.In)))
	p.sentShare.add(float64(p.now.Sent) / float64(max(e.in, 1)))
	p.change.add(flag(p.now.paid))
	p.version.add(float64(e.detail.Version))
	p.lockHeight.add(flag(e.detail.LockTime > 0 && e.detail.LockTime < txscript.LockTimeThreshold))
	p.lockTime.add(flag(e.detail.LockTime >= txscript.LockTimeThreshold))
	if p.inputWeight.add(float64(e.detail.Weight) / float64(len(e.In))); e.priced {
		p.fee.add(float64(e.fee))
		p.feeRate.add(4 * float64(e.fee) / float64(e.detail.Weight))
	}
	if n := len(e.ages); n > 0 { // the quartiles
		p.waitLow.add(float64(e.ages[n/4]))
		p.waitHigh.add(float64(e.ages[3*n/4]))
	}
}
