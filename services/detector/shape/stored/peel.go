package stored

import (
	"context"
	"slices"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/services/detector/shape"
)

// PeelChain is peel steps, each of which spends the remainder of the one
// before. A step has one input and one remainder, so chains never meet.
type PeelChain struct {
	Steps []Step
	// Peeled is the sum of the smaller outputs.
	Peeled int64
	// Remainder is the last step's larger output.
	Remainder schema.Output
	// Unfinished says that the Finder's MaxRounds ended the walk.
	Unfinished bool
}

// Step is a peel step, with the index of its larger output.
type Step struct {
	Tx   schema.Pos
	Vout uint32
}

func (c *PeelChain) add(outputs []schema.Output) {
	vout := larger(outputs)
	c.Remainder, c.Peeled = outputs[vout], c.Peeled+outputs[1-vout].Value
	c.Steps = append(c.Steps, Step{c.Remainder.Tx, vout})
}

func larger(outputs []schema.Output) uint32 {
	if outputs[1].Value > outputs[0].Value {
		return 1
	}
	return 0
}

func (f *Finder) peels(outputs []schema.Output) bool {
	return f.classifier.Settings.Peels(coin(&outputs[0].Coin), coin(&outputs[1].Coin))
}

// PeelChains lists the chains that start in a segment, in order, and each to
// its end. What goes on from an earlier segment is left to that one, so all
// segments together walk each chain once.
func (f *Finder) PeelChains(ctx context.Context, segment *graph.Segment) ([]*PeelChain, error) {
	if err := f.load(ctx, segment); err != nil {
		return nil, err
	}
	var chains, entering []*PeelChain
	var sources []schema.Pos // what those entering spend
	fronts := map[schema.Pos]*PeelChain{}
	for tx := range f.rows.All() {
		if !shape.MayPeel(len(tx.In), len(tx.Out)) || !f.peels(tx.Out) {
			continue
		}
		prev := tx.In[0].Prev
		c := fronts[prev]
		if delete(fronts, prev); c == nil {
			c = new(PeelChain)
			if chains = append(chains, c); prev != 0 && prev.Height() < segment.From {
				entering, sources = append(entering, c), append(sources, prev)
			}
		}
		c.add(tx.Out)
		fronts[c.Remainder.Pos] = c
	}
	if err := f.dropContinuations(ctx, entering, sources); err != nil {
		return nil, err
	}
	leaving := slices.DeleteFunc(slices.Clone(chains), func(c *PeelChain) bool {
		return c.Steps == nil || c.Remainder.SpentBy != 0 && c.Remainder.SpentBy.Height() <= segment.To
	})
	if err := f.extend(ctx, segment, leaving); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(chains, func(c *PeelChain) bool { return int64(len(c.Steps)) < f.classifier.Settings.PeelMinLength }), nil
}

// PeelChainOf gives the chain of which a transaction is a step, or nil.
func (f *Finder) PeelChainOf(ctx context.Context, tx *schema.Transaction) (*PeelChain, error) {
	if !shape.MayPeel(len(tx.In), len(tx.Out)) || !f.peels(tx.Out) {
		return nil, nil
	}
	back := [][]schema.Output{tx.Out} // the outputs of each step, from this one to the first
	for prev := tx.In[0].Prev; prev != 0; {
		spent, err := graph.Get(ctx, f.view, schema.Outputs, []schema.Pos{prev})
		if err != nil {
			return nil, err
		}
		before, err := f.view.Transactions(ctx, []schema.Pos{spent[0].Tx})
		if err != nil {
			return nil, err
		}
		step := &before[0]
		if !shape.MayPeel(len(step.In), len(step.Out)) || !f.peels(step.Out) || step.Out[larger(step.Out)].Pos != prev {
			break
		}
		back, prev = append(back, step.Out), step.In[0].Prev
	}
	c := new(PeelChain)
	for _, outputs := range slices.Backward(back) {
		c.add(outputs)
	}
	if err := f.follow(ctx, []*PeelChain{c}); err != nil || int64(len(c.Steps)) < f.classifier.Settings.PeelMinLength {
		return nil, err
	}
	return c, nil
}

// dropContinuations empties each chain whose source is a peel step's remainder.
func (f *Finder) dropContinuations(ctx context.Context, chains []*PeelChain, sources []schema.Pos) error {
	spent, err := graph.Get(ctx, f.view, schema.Outputs, sources)
	if err != nil {
		return err
	}
	return f.steps(ctx, graph.Column(spent, func(o *schema.Output) schema.Pos { return o.Tx }), func(i int, outputs []schema.Output) {
		if outputs[larger(outputs)].Pos == sources[i] {
			chains[i].Steps = nil
		}
	})
}

// extend advances all chains beyond their segment.
func (f *Finder) extend(ctx context.Context, segment *graph.Segment, open []*PeelChain) error {
	if segment.Horizon < f.view.Height() { // the segment lacks the spends of later scans
		fronts, err := f.view.Outputs(ctx, graph.Column(open, func(c **PeelChain) schema.Pos { return (*c).Remainder.Pos }))
		if err != nil {
			return err
		}
		for i, c := range open {
			c.Remainder = fronts[i]
		}
	}
	return f.follow(ctx, open)
}

// follow takes chains to their ends together, a step a round.
func (f *Finder) follow(ctx context.Context, open []*PeelChain) error {
	for round := 1; ; round++ {
		open = slices.DeleteFunc(open, func(c *PeelChain) bool {
			c.Unfinished = c.Remainder.SpentBy != 0 && f.MaxRounds > 0 && round > f.MaxRounds && int64(len(c.Steps)) >= f.classifier.Settings.PeelMinLength
			return c.Remainder.SpentBy == 0 || c.Unfinished
		})
		if len(open) == 0 {
			return nil
		}
		inputs, err := graph.Get(ctx, f.view, schema.Inputs, graph.Column(open, func(c **PeelChain) schema.Pos { return (*c).Remainder.SpentBy }))
		if err != nil {
			return err
		}
		var next []*PeelChain
		err = f.steps(ctx, graph.Column(inputs, func(in *schema.Input) schema.Pos { return in.Tx }), func(i int, outputs []schema.Output) {
			open[i].add(outputs)
			next = append(next, open[i])
		})
		if open = next; err != nil {
			return err
		}
	}
}

// steps hands each the two outputs of those transactions that are peel steps.
func (f *Finder) steps(ctx context.Context, positions []schema.Pos, each func(item int, outputs []schema.Output)) error {
	txs, err := graph.Get(ctx, f.view, schema.Txs, positions)
	if err != nil {
		return err
	}
	var items []int
	var pairs []schema.Pos
	for i, tx := range txs {
		if shape.MayPeel(int(tx.Inputs), int(tx.Outputs)) {
			items, pairs = append(items, i), append(pairs, tx.FirstOutput, tx.FirstOutput+1)
		}
	}
	outputs, err := f.view.Outputs(ctx, pairs)
	if err != nil {
		return err
	}
	for n, item := range items {
		if pair := outputs[2*n:][:2]; f.peels(pair) {
			each(item, pair)
		}
	}
	return nil
}
