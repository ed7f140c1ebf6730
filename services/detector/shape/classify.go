package shape

import (
	"github.com/assay-btc/assay/internal/block"
	"github.com/assay-btc/assay/internal/script"
	"github.com/assay-btc/assay/services/detector/coinjoin"
)

// Tx is what the rules see of a transaction. A coinbase has no inputs.
type Tx struct {
	coinjoin.Tx
	Sighashes []block.Sighash // one for each input
	CoinJoin  coinjoin.Match  // what the CoinJoin rules made of it
}

// Classifier applies the rules. It is not safe for concurrent use.
type Classifier struct {
	Settings Settings
	// CoinJoins knows Whirlpool's pools.
	CoinJoins *coinjoin.Detector
}

// Classify gives the first shape that tx fits. It allocates nothing, once it
// has seen a transaction as large.
func (c *Classifier) Classify(tx *Tx) Verdict {
	s, v := &c.Settings, measure(tx)
	if v.Payees < v.Outputs {
		v.Pool, v.Premixes = c.CoinJoins.Tx0(&tx.Tx)
	}
	switch {
	case v.Inputs == 0:
		return v.is(Coinbase, 100)
	case v.CoinJoin.Family != coinjoin.None:
		return v.is(CoinJoin, int64(v.CoinJoin.Confidence))
	case v.Inputs > 1 && v.Sellers > 0:
		return v.is(MarketTrade, s.TradeConfidence)
	case v.Inputs > 1 && v.Open > 0:
		return v.is(JointFunding, s.JointConfidence)
	case v.Premixes > 0:
		return v.is(WhirlpoolTx0, s.Tx0Confidence)
	case v.Payees == 0:
		return v.is(Data, 100)
	case int64(v.Inputs) >= s.SweepMinInputs && int64(v.Payees) <= s.SweepMaxPayees:
		return v.is(Sweep, s.SweepConfidence)
	case int64(v.Payees) >= s.BatchMinPayees && v.Payees > v.Inputs:
		return v.is(BatchPayout, s.BatchConfidence)
	case MayPeel(v.Inputs, v.Outputs) && s.Peels(tx.Outputs[0], tx.Outputs[1]):
		return v.is(PeelStep, s.PeelConfidence)
	case v.Payees <= 2:
		return v.is(Payment, unranked)
	default:
		return v.is(Other, unranked)
	}
}

// MayPeel reports whether a transaction has a peel step's counts. No earlier
// shape has them with two payees, so that Peels then decides.
func MayPeel(inputs, outputs int) bool { return inputs == 1 && outputs == 2 }

// Peels reports whether two outputs are a small payment and a large remainder, in any order.
func (s *Settings) Peels(a, b coinjoin.Coin) bool {
	return a.Type != script.NullData && b.Type != script.NullData && a.Value != b.Value &&
		max(a.Value, b.Value)/s.PeelMinRatio >= min(a.Value, b.Value)
}

func measure(tx *Tx) Verdict {
	v := Verdict{Inputs: len(tx.Inputs), Outputs: len(tx.Outputs), CoinJoin: tx.CoinJoin}
	for i := range tx.Outputs {
		if out := &tx.Outputs[i]; out.Type != script.NullData {
			v.Payees, v.Paid, v.Largest = v.Payees+1, v.Paid+out.Value, max(v.Largest, out.Value)
		}
	}
	for _, flags := range tx.Sighashes {
		v.Signed = v.Signed || flags != 0
		if flags&block.SighashAnyoneCanPay != 0 {
			if v.Open++; flags&block.SighashSingle != 0 {
				v.Sellers++
			}
		}
	}
	return v
}
