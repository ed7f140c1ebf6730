package mixer

import (
	"context"
	"maps"
	"slices"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/script"
)

// Chain is a stored chain.
type Chain struct {
	ID schema.Chain
	// Steps runs from the first candidate to the last.
	Steps []schema.Step
	Mixer bool
	// Sweeper is nil if the walk back from the first step found none.
	Sweeper *schema.Transaction
}

// Mixers lists the chains that count as mixers at the view's tip, oldest first.
func Mixers(ctx context.Context, v *graph.View) ([]schema.Chain, error) {
	mixers := map[schema.Chain]bool{}
	err := graph.Sweep(ctx, v, schema.Verdicts, v.Layers, 0, uint64(schema.End), func(verdict *schema.Verdict) {
		if mixers[verdict.Chain] = true; verdict.Mixer == 0 {
			delete(mixers, verdict.Chain)
		}
	})
	return slices.Sorted(maps.Keys(mixers)), err
}

// Membership is a chain that passed through a transaction.
type Membership struct {
	Chain schema.Chain
	Mixer bool // the chain counts as one, and has a payout here or further on
}

// Through lists the chains that passed through each transaction.
func Through(ctx context.Context, v *graph.View, txs []schema.Transaction) ([][]Membership, error) {
	type visit struct {
		chain schema.Chain
		tx    int
	}
	var visits []visit
	fronts := graph.Column(txs, func(tx *schema.Transaction) schema.Pos { return tx.Largest().Pos })
	at := graph.Lookup{Within: func(i int) graph.Range { return graph.Range{From: txs[i].Pos, To: txs[i].Pos} }}
	err := graph.Find(ctx, v, schema.Fronts, fronts, at, func(i int, f *schema.Front) { visits = append(visits, visit{f.Chain, i}) })
	if err != nil {
		return nil, err
	}
	chains := graph.Column(visits, func(v *visit) schema.Chain { return v.chain })
	mixer, paysOn := make([]bool, len(chains)), make([]bool, len(chains))
	err = graph.Find(ctx, v, schema.Verdicts, chains, graph.Lookup{Limit: 1, Last: true}, func(i int, v *schema.Verdict) { mixer[i] = v.Mixer == 1 })
	if err != nil {
		return nil, err
	}
	ahead := graph.Lookup{Limit: maxAnomalies, Within: func(i int) graph.Range {
		if !mixer[i] {
			return graph.Range{From: 1}
		}
		return graph.Range{From: txs[visits[i].tx].Pos, To: schema.End}
	}}
	err = graph.Find(ctx, v, schema.Steps, chains, ahead, func(i int, s *schema.Step) { paysOn[i] = paysOn[i] || s.Payout == 1 })
	through := make([][]Membership, len(txs))
	for i, visit := range visits {
		through[visit.tx] = append(through[visit.tx], Membership{visit.chain, paysOn[i]})
	}
	return through, err
}

// Repeats reports whether a chain of the same-type rule has no payout that the
// P2SH rule does not flag too, and so adds nothing to that rule's findings.
func Repeats(ctx context.Context, v *graph.View, c *Chain) (bool, error) {
	otherType := func(s schema.Step) bool { return s.Payout == 1 && script.Type(s.Types>>8) != script.P2SH }
	if RuleOf(c.ID) == P2SH || slices.ContainsFunc(c.Steps, otherType) {
		return false, nil
	}
	payouts, err := v.Transactions(ctx, c.Txs(true))
	if err != nil {
		return false, err
	}
	through, err := Through(ctx, v, payouts)
	return !slices.ContainsFunc(through, func(chains []Membership) bool {
		return !slices.ContainsFunc(chains, func(m Membership) bool { return m.Mixer && RuleOf(m.Chain) == P2SH })
	}), err
}

// Chains reads chains whole.
func (s *Settings) Chains(ctx context.Context, v *graph.View, ids []schema.Chain) ([]Chain, error) {
	chains := make([]Chain, len(ids))
	err := graph.Find(ctx, v, schema.Steps, ids, graph.Lookup{}, func(i int, step *schema.Step) { chains[i].Steps = append(chains[i].Steps, *step) })
	if err != nil {
		return nil, err
	}
	for i := range chains {
		c, w, end := &chains[i], walker{}, 0
		for n := range c.Steps {
			if w.add(s, &c.Steps[n]); c.Steps[n].Payout == 1 {
				end = n + 1
			}
		}
		c.ID, c.Steps, c.Mixer = ids[i], c.Steps[:end], w.mixer
	}
	return chains, s.findSweepers(ctx, v, chains)
}

// findSweepers walks back from each chain's start along the largest input. It
// gives up after as many steps as end a chain, and at a candidate, behind which
// any sweeper is another chain's.
func (s *Settings) findSweepers(ctx context.Context, v *graph.View, chains []Chain) error {
	open := graph.Column(chains, func(c *Chain) *Chain { return c })
	at := graph.Column(chains, func(c *Chain) schema.Pos { return FirstOf(c.ID) })
	for back := 0; len(open) > 0 && back <= s.MaxAnomalies; back++ {
		txs, err := v.Transactions(ctx, at)
		if err != nil {
			return err
		}
		var next []*Chain
		var prevs []schema.Pos
		for i, c := range open {
			switch tx := &txs[i]; {
			case back > 0 && s.Sweeper(&tx.Tx):
				c.Sweeper = tx
			case back > 0 && s.Candidate(RuleOf(c.ID), tx):
			default:
				if prev := largestInput(tx); prev != 0 {
					next, prevs = append(next, c), append(prevs, prev)
				}
			}
		}
		outputs, err := graph.Get(ctx, v, schema.Outputs, prevs)
		if err != nil {
			return err
		}
		open, at = next, graph.Column(outputs, func(o *schema.Output) schema.Pos { return o.Tx })
	}
	return nil
}

// largestInput gives the output that the largest input spends, or 0 if that is
// outside the graph or cannot be told.
func largestInput(tx *schema.Transaction) schema.Pos {
	var largest *schema.Input
	for i := range tx.In {
		if !tx.In[i].Known() {
			return 0
		}
		if largest == nil || tx.In[i].Value > largest.Value {
			largest = &tx.In[i]
		}
	}
	if largest == nil {
		return 0
	}
	return largest.Prev
}
