package oracle

import (
	"slices"

	"github.com/assay-btc/assay/e2e/harness"
)

// owner is an address, or a script that has none.
type owner struct {
	harness.Address
	printable bool
	age       int    // its place in order of first appearance
	older     *owner // of the same entity, or nil for the oldest
}

type owners struct {
	byName map[string]*owner
	all    []*owner
}

func (s *owners) see(c *coin) *owner {
	if s.byName[c.owner] == nil {
		s.byName[c.owner] = &owner{Address: harness.Address{Address: c.owner, Seen: true}, printable: c.address != "", age: len(s.all)}
		s.all = append(s.all, s.byName[c.owner])
	}
	return s.byName[c.owner]
}

// movement is the owner's part in the transaction being added.
func (o *owner) movement(tx *harness.Tx) *harness.Movement {
	if n := len(o.History); n == 0 || o.History[n-1].Txid != tx.Txid {
		o.History = append(o.History, harness.Movement{Txid: tx.Txid, Height: tx.Height, Time: tx.Time})
	}
	return &o.History[len(o.History)-1]
}

func (o *owner) oldest() *owner {
	for o.older != nil {
		o = o.older
	}
	return o
}

func join(signers []*owner) {
	for _, signer := range signers {
		if a, b := signers[0].oldest(), signer.oldest(); a.age < b.age {
			b.older = a
		} else if b.age < a.age {
			a.older = b
		}
	}
}

// finish completes each address, keeps only those, and counts them and their entities.
func (s *owners) finish(partial bool) (addresses, entities int64) {
	s.all = slices.DeleteFunc(s.all, func(o *owner) bool { return !o.printable })
	sizes := map[*owner]int64{}
	for _, o := range s.all {
		sizes[o.oldest()]++
	}
	for _, o := range s.all {
		o.Entity, o.EntitySize = o.oldest().Address.Address, sizes[o.oldest()]
		o.Transactions, o.Partial = int64(len(o.History)), partial
		slices.Reverse(o.History)
	}
	return int64(len(s.all)), int64(len(sizes))
}
