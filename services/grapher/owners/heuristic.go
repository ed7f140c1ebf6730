package owners

import (
	"slices"

	"github.com/assay-btc/assay/internal/block"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/script"
	"github.com/assay-btc/assay/internal/sets"
)

// Heuristic appends the outputs of a transaction that are its candidates.
type Heuristic func(candidates []*schema.Output, tx *Tx) []*schema.Output

// Tx is a transaction with all that a Heuristic may ask about it.
type Tx struct {
	*schema.Transaction
	// Locked says that its lock time is not 0.
	Locked bool
	*Hindsight
	Thresholds
}

// Thresholds are the settings of the optional rules.
type Thresholds struct {
	// RoundSat divides every round amount.
	RoundSat int64 `json:"round_sat"`
	// PeelRatio is how many times the smaller output a peel step's larger one is, at least.
	PeelRatio int64 `json:"peel_ratio"`
	// PayoutAbove is the number of outputs that a pool's payout exceeds.
	PayoutAbove int64 `json:"payout_above"`
}

// Hindsight is what the whole graph shows of each output and address.
type Hindsight struct {
	paidAgain           sets.Marks // addresses
	spent, spentLocked  sets.Marks // outputs
	peeled, spentByPeel sets.Marks // the same
}

// NewHindsight starts one for the blocks up to a height.
func NewHindsight(height int64) *Hindsight {
	marks := func() sets.Marks { return sets.NewMarks(height) }
	return &Hindsight{marks(), marks(), marks(), marks(), marks()}
}

// Observe adds the transaction to its Hindsight. Every transaction is observed
// before any Heuristic runs.
func (tx *Tx) Observe() {
	for i := range tx.Out {
		if out := &tx.Out[i]; out.Address != out.Pos {
			tx.paidAgain.Add(out.Address)
		}
	}
	for i := range tx.In {
		if tx.spent.Add(tx.In[i].Prev); tx.Locked {
			tx.spentLocked.Add(tx.In[i].Prev)
		}
	}
	if rest := tx.remainder(); rest != nil {
		tx.peeled.Add(rest.Pos)
		tx.spentByPeel.Add(tx.In[0].Prev)
	}
}

// where appends the outputs that have an owner and pass a test.
func (tx *Tx) where(candidates []*schema.Output, test func(*schema.Output) bool) []*schema.Output {
	for i := range tx.Out {
		if out := &tx.Out[i]; owned(&out.Coin) && test(out) {
			candidates = append(candidates, out)
		}
	}
	return candidates
}

// owned is false for a coin that nobody can spend, or that anyone might.
func owned(c *schema.Coin) bool {
	return c.Address != 0 && c.Type() != script.Anchor && c.Type() != script.NonStandard
}

func anyoneCanPay(s schema.Signing) bool {
	return block.Sighash(s.Sighash)&block.SighashAnyoneCanPay != 0
}

// Trade reports whether a transaction with these inputs may have several makers.
func Trade(signings []schema.Signing) bool { return slices.ContainsFunc(signings, anyoneCanPay) }

// Payer gives the address of the first input that Proves, or 0.
func Payer(inputs []schema.Input, signings []schema.Signing) schema.Pos {
	for i := range inputs {
		if Proves(&inputs[i], &signings[i]) {
			return inputs[i].Address
		}
	}
	return 0
}
