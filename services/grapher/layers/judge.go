package layers

import (
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/services/grapher/owners"
)

// At most one rule acts on a transaction, so merges come in order of the outputs that cause them.

func (a *applier) ask(h owners.Heuristic) []*schema.Output {
	a.candidates = h(a.candidates[:0], &a.tx)
	return a.candidates
}

// judgeChange joins the change to the payer. Tests that name different outputs
// join nothing, since one of them has named a payment.
func (a *applier) judgeChange(payer schema.Pos) {
	if payer == 0 || len(a.ask(owners.Owned)) < 2 {
		return
	}
	var change *schema.Output
	var by Rule
	for _, r := range a.rules {
		if r >= coinbaseOutputs || len(a.ask(rules[r].heuristic)) != 1 {
			continue
		}
		if change == nil {
			change, by = a.candidates[0], r
		} else if change != a.candidates[0] {
			a.Disputed++
			return
		}
	}
	if change != nil {
		a.join(by, payer, change)
	}
}

func (a *applier) judgeCoinbase(script []byte) {
	// A coinbase with several payees may pay the pool's miners.
	if paid := a.ask(owners.CoinbaseOutputs); a.on[poolPayouts] && len(paid) == 1 && !a.pools.Has(paid[0].Address) {
		if _, tagged := a.labels.Pool(script); tagged {
			a.pools.Add(paid[0].Address)
		}
	}
	if a.on[coinbaseOutputs] && len(a.candidates) > 0 {
		a.joinAll(coinbaseOutputs, a.candidates[0].Address)
	} else {
		a.judgePayout()
	}
}

// judgePayout reports whether the rule for pools' payouts took the transaction.
func (a *applier) judgePayout() bool {
	if !a.on[poolPayouts] || len(a.ask(rules[poolPayouts].heuristic)) == 0 {
		return false
	}
	pool := owners.PoolOf(&a.tx, a.pools)
	if pool != 0 {
		a.joinAll(poolPayouts, pool)
	}
	return pool != 0
}

func (a *applier) joinAll(by Rule, anchor schema.Pos) {
	for _, out := range a.candidates {
		if a.join(by, anchor, out) {
			a.anchors[a.tx.Pos] = anchor
		}
	}
}

// join merges the entities of an address and of an output, unless they are one or the guard refuses.
func (a *applier) join(by Rule, address schema.Pos, out *schema.Output) bool {
	x, y := a.root(address), a.root(out.Address)
	winner, loser := min(x, y), max(x, y)
	if winner == loser || !a.admit(winner, loser, Refusal{Tx: a.tx.Pos, From: address, To: out.Address, Rule: by}) {
		return false
	}
	if a.Merges[by]++; a.forest.Size(winner) > 0 && a.forest.Size(loser) > 0 {
		a.Entities--
	}
	a.forest.Join(winner, loser)
	a.log = append(a.log, merge{loser, winner, uint64(out.Pos)<<ruleBits | uint64(by)})
	return true
}
