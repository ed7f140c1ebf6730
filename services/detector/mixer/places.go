package mixer

import (
	"cmp"
	"context"
	"slices"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
)

// Place is where a candidate stands in a chain.
type Place struct {
	// Tx is an index into the transactions asked about, Chain into the chains
	// returned, and Step into that chain's steps.
	Tx, Chain, Step int
}

// AnyCandidate reports whether a transaction is a candidate under some rule.
func (s *Settings) AnyCandidate(tx *schema.Transaction) bool {
	return s.Candidate(SameType, tx) || s.Candidate(P2SH, tx)
}

// Undecided reports whether only its unknown input keeps a transaction from being judged.
func (s *Settings) Undecided(tx *schema.Transaction) bool {
	if len(tx.In) != 1 || tx.In[0].Known() {
		return false
	}
	fitting := []schema.Input{{Coin: schema.Coin{Value: s.MinInput + 1, Kind: tx.Largest().Kind}}}
	return s.AnyCandidate(&schema.Transaction{In: fitting, Out: tx.Out})
}

// Places finds the chains in which some transactions are candidates, and reads
// each once. The places come in order of transaction, and then of rule.
func (s *Settings) Places(ctx context.Context, v *graph.View, txs []schema.Transaction) ([]Place, []Chain, error) {
	var candidates []int
	for i := range txs {
		if s.AnyCandidate(&txs[i]) {
			candidates = append(candidates, i)
		}
	}
	var places []Place
	var visitors []schema.Chain
	fronts := graph.Column(candidates, func(i *int) schema.Pos { return txs[*i].Largest().Pos })
	at := graph.Lookup{Within: func(c int) graph.Range { return graph.Range{From: txs[candidates[c]].Pos, To: txs[candidates[c]].Pos} }}
	err := graph.Find(ctx, v, schema.Fronts, fronts, at, func(c int, f *schema.Front) {
		if s.Candidate(RuleOf(f.Chain), &txs[candidates[c]]) {
			places, visitors = append(places, Place{Tx: candidates[c]}), append(visitors, f.Chain)
		}
	})
	if err != nil {
		return nil, nil, err
	}
	ids := slices.Compact(slices.Sorted(slices.Values(visitors)))
	chains, err := s.Chains(ctx, v, ids)
	if err != nil {
		return nil, nil, err
	}
	for i := range places {
		p := &places[i]
		p.Chain, _ = slices.BinarySearch(ids, visitors[i])
		p.Step, _ = slices.BinarySearchFunc(chains[p.Chain].Steps, txs[p.Tx].Pos, func(s schema.Step, tx schema.Pos) int { return cmp.Compare(s.Tx, tx) })
	}
	slices.SortFunc(places, func(a, b Place) int { return cmp.Or(a.Tx-b.Tx, int(RuleOf(ids[a.Chain])-RuleOf(ids[b.Chain]))) })
	return places, chains, nil
}
