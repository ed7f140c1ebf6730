package watch

import (
	"cmp"
	"context"
	"slices"

	"github.com/assay-btc/assay/internal/schema"
)

// party is what one transaction moved to and from one target.
type party struct {
	target
	received, sent int64
	// spender is the first of its addresses among the inputs, or 0.
	spender schema.Pos
}

// parties finds the targets in some transactions.
type parties struct {
	own  map[schema.Pos][]target
	kin  kin
	list []party
	at   map[target]int
}

// partiesIn takes transactions in order. Finding an address's entity is the dear
// part, so it is done only for those that can matter.
func (p *pass) partiesIn(ctx context.Context, txs []schema.Transaction) (_ *parties, err error) {
	ps := &parties{own: p.index.own, at: map[target]int{}}
	if len(p.index.kin) == 0 || len(txs) == 0 {
		return ps, nil
	}
	all := false
	for _, w := range p.watches {
		all = all || w.Entity || w.Category != "" && w.Count == 0
	}
	var addresses []schema.Pos
	for i := range txs {
		tx := &txs[i]
		if !all && !slices.ContainsFunc(tx.Out, func(o schema.Output) bool { return ps.own[o.Address] != nil }) {
			continue
		}
		for _, in := range tx.In {
			addresses = append(addresses, in.Address)
		}
		for _, out := range tx.Out {
			addresses = append(addresses, out.Address)
		}
	}
	slices.Sort(addresses)
	ps.kin, err = p.index.kin.of(ctx, p.View, slices.Compact(addresses), txs[0].Pos.Height())
	return ps, err
}

// of gives a transaction's parties, in memory that the next call takes over.
func (ps *parties) of(tx *schema.Transaction) []party {
	for _, last := range ps.list {
		delete(ps.at, last.target)
	}
	ps.list = ps.list[:0]
	for i := range tx.In {
		in := &tx.In[i]
		ps.each(in.Address, tx.Pos.Height(), func(p *party) { p.sent, p.spender = p.sent+in.Value, cmp.Or(p.spender, in.Address) })
	}
	for i := range tx.Out {
		ps.each(tx.Out[i].Address, tx.Pos.Height(), func(p *party) { p.received += tx.Out[i].Value })
	}
	if len(ps.list) > 1 {
		slices.SortFunc(ps.list, func(a, b party) int { return cmp.Or(a.watch-b.watch, cmp.Compare(a.name, b.name)) })
	}
	return ps.list
}

// each visits an address's parties, each once.
func (ps *parties) each(address schema.Pos, height int64, visit func(*party)) {
	own, kin := ps.own[address], ps.kin[address]
	for _, t := range own {
		wider := t
		wider.extended = true
		if since, shared := kin[wider]; !shared || since > height {
			visit(ps.party(t))
		}
	}
	for t, since := range kin {
		if since <= height {
			visit(ps.party(t))
		}
	}
}

func (ps *parties) party(t target) *party {
	t.extended = false
	at, known := ps.at[t]
	if !known {
		at, ps.at[t], ps.list = len(ps.list), len(ps.list), append(ps.list, party{target: t})
	}
	return &ps.list[at]
}
