package watch

import (
	"context"
	"math"
	"slices"

	"github.com/assay-btc/assay/internal/alerts"
	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
)

const (
	never = math.MaxInt64
	// denseMarks blocks below the tip are all remembered, and ever fewer below them.
	denseMarks = 200
)

// marksAt keeps the order of the heights, and leaves out those in a gap of the graph.
func marksAt(ctx context.Context, v *graph.View, heights []int64) ([]alerts.Mark, error) {
	found := make([]alerts.Mark, len(heights))
	blocks := graph.Column(heights, func(h *int64) graph.Range { return graph.Heights(*h, *h) })
	err := graph.Scan(ctx, v, schema.Blocks, blocks, func(i int, b *schema.Block, _ []byte) {
		found[i] = alerts.Mark{Height: b.Pos.Height(), Hash: b.Hash.String()}
	})
	return slices.DeleteFunc(found, func(m alerts.Mark) bool { return m.Hash == "" }), err
}

// marks gives the blocks by which a later graph's fork from this one is found.
func marks(ctx context.Context, v *graph.View) ([]alerts.Mark, error) {
	var heights []int64
	for h, gap := v.Height(), int64(1); h > v.From(); h -= gap {
		if heights = append(heights, h); len(heights) >= denseMarks {
			gap += gap/4 + 1
		}
	}
	return marksAt(ctx, v, append(heights, v.From()))
}

// forkOf gives the first block above the highest mark that the graph still has,
// or never if it contradicts none. A graph that is merely shorter is no reorg.
func forkOf(ctx context.Context, v *graph.View, chain []alerts.Mark) (int64, error) {
	now, err := marksAt(ctx, v, graph.Column(chain, func(m *alerts.Mark) int64 { return m.Height }))
	if err != nil || len(now) == 0 || slices.Contains(chain, now[0]) {
		return never, err
	}
	for _, m := range now {
		if slices.Contains(chain, m) {
			return m.Height + 1, nil
		}
	}
	return v.From(), nil
}

// followChain finds the fork, and moves the head's marks to the graph's chain.
// Every block of a new branch is new to every watch, however late that began.
func (p *pass) followChain(ctx context.Context) (err error) {
	h := p.head
	if p.fork, err = forkOf(ctx, p.View, h.Chain); err != nil {
		return err
	}
	if p.fork != never || len(h.Chain) == 0 || h.Chain[0].Height < p.Height() {
		if h.Chain, err = marks(ctx, p.View); err != nil {
			return err
		}
	}
	if !slices.ContainsFunc(p.watches, func(w alerts.Watch) bool { return w.From > p.fork && !w.Ahead }) {
		return nil
	}
	for i := range p.watches {
		if w := &p.watches[i]; !w.Ahead {
			w.From = min(w.From, p.fork)
		}
	}
	return p.store.SetWatches(ctx, h, p.watches)
}
