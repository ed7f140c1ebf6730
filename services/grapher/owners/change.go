package owners

import (
	"math"
	"slices"

	"github.com/assay-btc/assay/internal/schema"
)

// A change test gives the outputs that it cannot rule out as change. It names
// the change only when it leaves exactly one.

// OneTimeChange gives the only new address among the outputs, if nothing pays
// it again and no output goes back to an input's address.
func OneTimeChange(candidates []*schema.Output, tx *Tx) []*schema.Output {
	n := len(candidates)
	fresh := FirstAppearance(candidates, tx)
	if len(fresh) != n+1 || tx.paidAgain.Has(fresh[n].Address) || len(ReusedAddress(fresh, tx)) > len(fresh) {
		return candidates
	}
	return fresh
}

// FirstAppearance gives the outputs to new addresses, as wallets make for change.
func FirstAppearance(candidates []*schema.Output, tx *Tx) []*schema.Output {
	return tx.where(candidates, func(out *schema.Output) bool { return out.Address.IsOutput() && tx.Holds(out.Address) })
}

// ReusedAddress gives the outputs that go back to an input's address.
func ReusedAddress(candidates []*schema.Output, tx *Tx) []*schema.Output {
	return tx.where(candidates, func(out *schema.Output) bool {
		return out.Address != out.Pos && slices.ContainsFunc(tx.In, func(in schema.Input) bool { return in.Address == out.Address })
	})
}

// PeelStep gives the remainder of a peel step that follows or leads to another.
func PeelStep(candidates []*schema.Output, tx *Tx) []*schema.Output {
	rest := tx.remainder()
	if rest == nil || !tx.peeled.Has(tx.In[0].Prev) && !tx.spentByPeel.Has(rest.Pos) {
		return candidates
	}
	return tx.where(candidates, func(out *schema.Output) bool { return out == rest })
}

// remainder is the larger output of a transaction that peels a small part off one coin, or nil.
func (tx *Tx) remainder() *schema.Output {
	if len(tx.In) != 1 || len(tx.Out) != 2 {
		return nil
	}
	if rest := tx.Largest(); rest.Value/tx.PeelRatio >= min(tx.Out[0].Value, tx.Out[1].Value) {
		return rest
	}
	return nil
}

// RoundAmount rules out round amounts: people choose a payment, and change is what is left.
func RoundAmount(candidates []*schema.Output, tx *Tx) []*schema.Output {
	return tx.where(candidates, func(out *schema.Output) bool { return out.Value%tx.RoundSat != 0 })
}

// BelowInputs gives the outputs that are smaller than every input. With more
// change than that, the wallet could have left an input out.
func BelowInputs(candidates []*schema.Output, tx *Tx) []*schema.Output {
	smallest := int64(math.MaxInt64)
	for i := range tx.In {
		smallest = min(smallest, tx.In[i].Value) // an unknown one is 0, and so rules out all
	}
	return tx.where(candidates, func(out *schema.Output) bool { return out.Value < smallest })
}

// SameType gives the outputs of the script type that all the inputs have.
func SameType(candidates []*schema.Output, tx *Tx) []*schema.Output {
	if len(tx.In) == 0 || slices.ContainsFunc(tx.In, func(in schema.Input) bool { return in.Kind != tx.In[0].Kind }) {
		return candidates
	}
	return tx.where(candidates, func(out *schema.Output) bool { return out.Kind == tx.In[0].Kind })
}

// SameLockTime rules out the outputs whose spender differs from the transaction
// in whether it sets a lock time, which a wallet does always or never.
func SameLockTime(candidates []*schema.Output, tx *Tx) []*schema.Output {
	return tx.where(candidates, func(out *schema.Output) bool {
		return !tx.spent.Has(out.Pos) || tx.spentLocked.Has(out.Pos) == tx.Locked
	})
}
