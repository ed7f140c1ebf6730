package entity

import (
	"cmp"
	"context"
	"math/bits"
	"slices"

	"github.com/assay-btc/assay/internal/schema"
)

// move is a transaction that changed the entity's balance by gain.
type move struct {
	*schema.Transaction
	gain int64
}

// flows finds who was on the other side of an entity's moves. In a transaction
// some entities lose and others gain, and each that gains is paid by all that
// lose, in proportion.
type flows struct {
	*History
	payers, payees neighbours
	entities       map[schema.Pos]schema.Pos // of one batch's addresses
	parties        []Neighbour               // of one transaction, with their gains
}

func (f *flows) add(ctx context.Context, moves []move) error {
	f.entities = map[schema.Pos]schema.Pos{}
	var addresses []schema.Pos
	for _, m := range moves {
		for i := range m.In {
			addresses = append(addresses, m.In[i].Address)
		}
	}
	if err := f.resolve(ctx, addresses); err != nil {
		return err
	}
	// Most receipts have one payer, which spares finding the entities of its other payees.
	var rest []move
	addresses = addresses[:0]
	for _, m := range moves {
		if payer := f.onlySpender(m); m.gain > 0 && payer != 0 {
			f.payers.add(payer, m.gain)
		} else if len(m.In) > 0 {
			rest = append(rest, m)
			for i := range m.Out {
				addresses = append(addresses, m.Out[i].Address)
			}
		}
	}
	if err := f.resolve(ctx, addresses); err != nil {
		return err
	}
	for _, m := range rest {
		f.share(m)
	}
	return nil
}

func (f *flows) resolve(ctx context.Context, addresses []schema.Pos) error {
	addresses = distinct(slices.DeleteFunc(addresses, func(a schema.Pos) bool { return a == 0 || f.holds(a) }))
	entities, err := f.Entities(ctx, addresses)
	for i, entity := range entities {
		f.entities[addresses[i]] = entity
	}
	return err
}

// entityOf gives 0 for a coin that is unknown, or is nobody's.
func (f *flows) entityOf(address schema.Pos) schema.Pos {
	if entity, other := f.entities[address]; other || address == 0 {
		return entity
	}
	return f.ID
}

// onlySpender gives the entity that has all the inputs, or 0.
func (f *flows) onlySpender(m move) (spender schema.Pos) {
	for i := range m.In {
		entity := f.entityOf(m.In[i].Address)
		if i > 0 && entity != spender {
			return 0
		}
		spender = entity
	}
	return spender
}

func (f *flows) share(m move) {
	all := f.parties[:0]
	for i := range m.In {
		all = append(all, Neighbour{Entity: f.entityOf(m.In[i].Address), Value: -m.In[i].Value})
	}
	for i := range m.Out {
		all = append(all, Neighbour{Entity: f.entityOf(m.Out[i].Address), Value: m.Out[i].Value})
	}
	slices.SortFunc(all, func(a, b Neighbour) int { return cmp.Compare(a.Entity, b.Entity) })
	f.parties = all[:0]
	for _, coin := range all {
		if last := len(f.parties) - 1; last >= 0 && f.parties[last].Entity == coin.Entity {
			f.parties[last].Value += coin.Value
		} else {
			f.parties = append(f.parties, coin)
		}
	}
	var lost, gained int64
	for _, p := range f.parties {
		lost, gained = lost+max(-p.Value, 0), gained+max(p.Value, 0)
	}
	whole := max(lost, gained) // more is gained than lost only where inputs are unknown
	for _, p := range f.parties {
		switch {
		case p.Entity == 0:
		case m.gain > 0 && p.Value < 0:
			f.payers.add(p.Entity, part(m.gain, -p.Value, whole))
		case m.gain < 0 && p.Value > 0:
			f.payees.add(p.Entity, part(p.Value, -m.gain, whole))
		}
	}
}

// part is value times share over whole, rounded down. The share is at most the whole.
func part(value, share, whole int64) int64 {
	high, low := bits.Mul64(uint64(value), uint64(share))
	quotient, _ := bits.Div64(high, low, uint64(whole))
	return int64(quotient)
}
