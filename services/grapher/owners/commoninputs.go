// Package owners holds the heuristics that say which addresses share an owner.
package owners

import (
	"github.com/assay-btc/assay/internal/build"
	"github.com/assay-btc/assay/internal/schema"
)

// CommonInputs names the default rule in evidence.
const CommonInputs = "common-inputs"

// Settings are those of the default entities.
type Settings struct {
	// SharedAbove, if not 0, also leaves alone every transaction that has more
	// than this many inputs and more than this many outputs.
	SharedAbove int `json:"shared_above"`
}

// Proves reports whether an input is evidence that its address's owner made
// the whole transaction. One signed ANYONECANPAY is not, since anyone may add
// it to theirs; nor is a script that anyone might be able to spend.
func Proves(in *schema.Input, signing *schema.Signing) bool {
	return owned(&in.Coin) && !anyoneCanPay(*signing)
}

// Shared reports whether SharedAbove leaves a transaction alone.
func (s Settings) Shared(tx *schema.Transaction) bool {
	return s.SharedAbove > 0 && min(len(tx.In), len(tx.Out)) > s.SharedAbove
}

// AppendEdges applies the common-inputs rule to a transaction that is no
// CoinJoin: it joins each input that Proves to the first such.
func (s Settings) AppendEdges(edges []build.Edge, tx *schema.Transaction, signings []schema.Signing) []build.Edge {
	if s.Shared(tx) {
		return edges
	}
	var first, last *schema.Input
	for i := range tx.In {
		in := &tx.In[i]
		if !Proves(in, &signings[i]) {
			continue
		}
		if first == nil {
			first = in
		} else if in.Address != first.Address && in.Address != last.Address {
			edges = append(edges, build.Edge{Input: in.Pos, First: first.Address, Address: in.Address, Unprintable: unprintable(first) | unprintable(in)<<1})
		}
		last = in
	}
	return edges
}

func unprintable(in *schema.Input) uint64 {
	if in.Type().HasAddress() {
		return 0
	}
	return 1
}
