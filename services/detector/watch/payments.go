package watch

import (
	"context"
	"slices"

	"github.com/assay-btc/assay/internal/alerts"
	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
)

// covers reports whether this pass looks for a watch's alerts of a kind in a transaction.
func (p *pass) covers(w *alerts.Watch, kind string, tx schema.Pos) bool {
	return w.Kind() == kind && tx.Height() >= w.From && tx.Height() >= p.from[kind]
}

// match finds the payments, and the money of categories, in whole blocks.
func (p *pass) match(ctx context.Context, txs []schema.Transaction) error {
	ps, err := p.partiesIn(ctx, txs)
	if err != nil {
		return err
	}
	var rules []*alerts.Watch
	for i := range p.watches {
		if p.watches[i].Count == 0 {
			rules = append(rules, &p.watches[i])
		}
	}
	var hits []hit
	for i := range txs {
		tx := &txs[i]
		all := ps.of(tx)
		for j := range all {
			if all[j].watch >= 0 {
				hits = p.matchParty(hits, tx, &all[j], all)
			}
		}
		for _, w := range rules {
			hits = p.matchRule(hits, tx, w, all)
		}
	}
	if hits, err = p.outsideCoinJoins(ctx, hits); err != nil {
		return err
	}
	return p.want(ctx, hits)
}

// payer finds a category among the parties, if it lost money. Categories come first.
func payer(all []party, category string) (address schema.Pos, paid int64) {
	for i := 0; i < len(all) && all[i].watch < 0; i++ {
		if all[i].name == category {
			return all[i].spender, all[i].sent - all[i].received
		}
	}
	return 0, 0
}

// matchParty leaves change out of the amount that a rule asks for.
func (p *pass) matchParty(hits []hit, tx *schema.Transaction, party *party, all []party) []hit {
	w, net := &p.watches[party.watch], party.received-party.sent
	other, _ := payer(all, w.Category)
	if p.covers(w, alerts.Payment, tx.Pos) && max(net, -net) >= w.MinSat || p.covers(w, alerts.Category, tx.Pos) && other != 0 && net >= max(w.MinSat, 1) {
		a := p.alert(w, w.Kind(), party.name)
		a.ReceivedSat, a.SentSat = party.received, party.sent
		return append(hits, hit{Alert: a, tx: tx.Pos, other: other})
	}
	return hits
}

func (p *pass) matchRule(hits []hit, tx *schema.Transaction, w *alerts.Watch, all []party) []hit {
	var amount int64
	var other schema.Pos
	switch {
	case p.covers(w, alerts.Payment, tx.Pos):
		for i := range tx.Out {
			amount += tx.Out[i].Value
		}
	case p.covers(w, alerts.Category, tx.Pos):
		if other, amount = payer(all, w.Category); other != 0 {
			fee, _ := tx.Fee()
			amount -= fee
		}
	}
	if amount < max(w.MinSat, 1) {
		return hits
	}
	a := p.alert(w, w.Kind(), "")
	a.ReceivedSat = amount
	return append(hits, hit{Alert: a, tx: tx.Pos, other: other})
}

// outsideCoinJoins drops what would say that a category paid an address in a
// CoinJoin, where nobody can tell who paid whom.
func (p *pass) outsideCoinJoins(ctx context.Context, hits []hit) ([]hit, error) {
	attributed := func(h hit) bool { return h.other != 0 && h.Address != nil }
	var txs []schema.Pos
	for _, h := range hits {
		if attributed(h) {
			txs = append(txs, h.tx)
		}
	}
	joined := map[schema.Pos]bool{}
	err := graph.Scan(ctx, p.View, schema.CoinJoins, graph.Points(txs), func(_ int, c *schema.CoinJoin, _ []byte) { joined[c.Tx] = true })
	return slices.DeleteFunc(hits, func(h hit) bool { return attributed(h) && joined[h.tx] }), err
}
