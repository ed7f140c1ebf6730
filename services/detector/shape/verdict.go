package shape

import (
	"fmt"

	"github.com/assay-btc/assay/internal/words"
	"github.com/assay-btc/assay/services/detector/coinjoin"
)

// unranked is the confidence of a shape that is only what no rule matched.
const unranked = -1

// Verdict is a transaction's shape, and the facts that decided it.
type Verdict struct {
	Shape      Shape
	confidence int8
	// Signed is false if no signature was found, as in a file that leaves them out.
	Signed          bool
	Inputs, Outputs int
	// Payees counts the outputs that are no OP_RETURN. Paid is their sum.
	Payees        int
	Paid, Largest int64
	// Open counts the inputs signed ANYONECANPAY, and Sellers those of them signed SINGLE.
	Open, Sellers int
	// Premixes counts the inputs that a Tx0 prepares for the pool of value Pool.
	Premixes int
	Pool     int64
	CoinJoin coinjoin.Match
}

func (v *Verdict) is(s Shape, confidence int64) Verdict {
	v.Shape, v.confidence = s, int8(confidence)
	return *v
}

// Confidence ranks the lead from 0 to 100. It is nil for Payment and Other.
func (v *Verdict) Confidence() *int32 {
	if v.confidence == unranked {
		return nil
	}
	return new(int32(v.confidence))
}

// MultiParty reports whether the transaction shows that its inputs may have
// several owners. It is nil if only its signatures could tell, and it has none.
func (v *Verdict) MultiParty() *bool {
	several := v.Shape == CoinJoin || v.Shape == MarketTrade || v.Shape == JointFunding
	if !several && !v.Signed && v.Inputs > 1 && v.Shape != WhirlpoolTx0 {
		return nil
	}
	return &several
}

// Reason says in a sentence why the transaction has its shape.
func (v *Verdict) Reason() string {
	inputs, payees := words.Counted(v.Inputs, "input"), words.Counted(v.Payees, "output")
	switch v.Shape {
	case Coinbase:
		return "It pays a block's reward to " + payees + "."
	case CoinJoin:
		return fmt.Sprintf("It turns %s into %s, %d of them of %s, as a %s round does.", inputs, payees, v.CoinJoin.EqualOutputs, sat(v.CoinJoin.Denomination), v.CoinJoin.Family)
	case MarketTrade:
		return fmt.Sprintf("It has %d of %s signed SINGLE|ANYONECANPAY, as a seller signs an offer that a buyer completes.", v.Sellers, inputs)
	case JointFunding:
		return fmt.Sprintf("It has %d of %s signed ANYONECANPAY, which lets others add theirs.", v.Open, inputs)
	case WhirlpoolTx0:
		return fmt.Sprintf("It prepares %s for Whirlpool's pool of %s, beside a fee and an OP_RETURN.", words.Counted(v.Premixes, "coin"), sat(v.Pool))
	case Data:
		return "It has only OP_RETURN outputs."
	case Sweep:
		return "It gathers " + inputs + " into " + payees + "."
	case BatchPayout:
		return "It spreads " + inputs + " over " + payees + "."
	case PeelStep:
		return "It peels " + sat(v.Paid-v.Largest) + " off one input, and leaves " + sat(v.Largest) + "."
	case Payment:
		return "It pays " + payees + " from " + inputs + "."
	default:
		return "It pays " + payees + " from " + inputs + ", which fits no rule."
	}
}

func sat(value int64) string { return words.Count(value) + " sat" }
