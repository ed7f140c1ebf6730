package match

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/services/trainer/elliptic"
)

var always = Span{math.MinInt64, math.MaxInt64}

// chain is a graph and the times of its blocks.
type chain struct {
	*graph.View
	times    []int64 // from the lowest height
	contents sync.Pool
}

func openChain(ctx context.Context, v *graph.View) (*chain, error) {
	c := &chain{View: v, times: make([]int64, v.Height()-v.From()+1)}
	c.contents.New = func() any { return new(graph.Contents) }
	return c, graph.Scan(ctx, v, schema.Blocks, []graph.Range{graph.Heights(v.From(), v.Height())}, func(_ int, b *schema.Block, _ []byte) {
		c.times[b.Pos.Height()-v.From()] = b.Time
	})
}

func (c *chain) timeOf(p schema.Pos) int64 { return c.times[p.Height()-c.From()] }

// period is when a step can be. Elliptic's calendar says nothing of other networks.
func (c *chain) period(step int32) Span {
	if c.Network != "mainnet" {
		return always
	}
	return Span{elliptic.StepTime(step - 1), elliptic.StepTime(step + 1)}
}

// lacks says whether blocks of some times may lie below the graph, and above it.
func (c *chain) lacks(times Span) (below, above bool) {
	return c.Partial() && times.Low <= c.times[0], times.High >= c.times[len(c.times)-1]
}

// walk hands each the transactions of a segment's blocks whose time is wanted.
// It reads nothing if there are none.
func (c *chain) walk(ctx context.Context, s *graph.Segment, wanted func(time int64) bool, each func(*graph.Cursor)) error {
	if !slices.ContainsFunc(c.times[s.From-c.From():s.To-c.From()+1], wanted) {
		return nil
	}
	contents := c.contents.Get().(*graph.Contents)
	defer c.contents.Put(contents)
	contents.Reset()
	if err := contents.Load(ctx, c.View, s, schema.Blocks.Name, schema.Txs.Name, schema.Inputs.Name, schema.Outputs.Name); err != nil {
		return err
	}
	var block *schema.Block
	var inside bool
	for tx := range contents.All() {
		if tx.Block != block {
			if err := ctx.Err(); err != nil {
				return err
			}
			block, inside = tx.Block, wanted(tx.Block.Time)
		}
		if inside {
			each(tx)
		}
	}
	return nil
}
