package outliers

import (
	"cmp"
	"slices"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
)

// payment is what one entity gains by a transaction, from the one that loses most by it.
type payment struct {
	tx           schema.Pos
	time, amount int64
	// from and to are entities, and the categories are their labels'.
	from, to                     int32
	fromCategories, toCategories categories
	illicit                      bool
}

// party is an entity's part in a transaction.
type party struct {
	entity     int32
	categories categories
	gain       int64
	// held is gain, but for spending what it received before the range.
	held int64
}

// block is where a block's parties end in its batch.
type block struct {
	time    int64
	parties int
}

// batch is what some blocks give, in order.
type batch struct {
	payments           []payment
	parties            []party
	blocks             []block
	coinJoins, unknown int64
}

// reader turns transactions into payments.
type reader struct {
	entityOf func(address schema.Pos) int32
	labels   *labelled
	from     int64
}

func (r *reader) read(c *graph.Contents) *batch {
	b := &batch{payments: make([]payment, 0, len(c.Outputs.Rows)), parties: make([]party, 0, len(c.Outputs.Rows)+len(c.Txs.Rows))}
	joins := c.CoinJoins.Rows
	var parties []party
	for tx := range c.All() {
		var known bool
		parties, known = r.parties(parties[:0], &tx.Transaction)
		switch {
		case len(joins) > 0 && joins[0].Tx == tx.Pos:
			joins, b.coinJoins = joins[1:], b.coinJoins+1
		case !known:
			b.unknown++
		case len(tx.In) > 0:
			b.pay(tx, parties, r.labels.illicitTxs[tx.Pos])
		}
		if b.parties = append(b.parties, parties...); tx.Pos.Ordinal() == int(tx.Block.Txs)-1 {
			b.blocks = append(b.blocks, block{tx.Block.Time, len(b.parties)})
		}
	}
	return b
}

// parties lists each entity once, the oldest first, and says whether every input is known.
func (r *reader) parties(all []party, tx *schema.Transaction) (_ []party, known bool) {
	add := func(address schema.Pos, gain, held int64) {
		if address != 0 {
			entity := r.entityOf(address)
			all = append(all, party{entity, r.labels.of(address, entity), gain, held})
		}
	}
	known = true
	for i := range tx.In {
		switch in := &tx.In[i]; {
		case !in.Known():
			known = false
		case in.Prev == 0 || in.Prev.Height() < r.from:
			add(in.Address, -in.Value, 0)
		default:
			add(in.Address, -in.Value, -in.Value)
		}
	}
	for i := range tx.Out {
		add(tx.Out[i].Address, tx.Out[i].Value, tx.Out[i].Value)
	}
	slices.SortFunc(all, func(a, b party) int { return cmp.Compare(a.entity, b.entity) })
	merged := all[:0]
	for _, p := range all {
		if n := len(merged) - 1; n >= 0 && merged[n].entity == p.entity {
			merged[n] = party{p.entity, merged[n].categories | p.categories, merged[n].gain + p.gain, merged[n].held + p.held}
		} else {
			merged = append(merged, p)
		}
	}
	return merged, known
}

func (b *batch) pay(tx *graph.Cursor, parties []party, illicit bool) {
	var sender party
	for _, p := range parties {
		if p.gain < sender.gain {
			sender = p
		}
	}
	for _, p := range parties {
		if p.gain > 0 && sender.gain < 0 {
			b.payments = append(b.payments, payment{
				tx.Pos, tx.Block.Time, p.gain, sender.entity, p.entity, sender.categories, p.categories,
				illicit || (sender.categories|p.categories)&illicitCategories != 0,
			})
		}
	}
}
