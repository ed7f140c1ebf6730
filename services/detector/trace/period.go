package trace

import (
	"context"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
)

// Period is the Unix times from Since to Until, both included. 0 leaves an end open.
type Period struct{ Since, Until int64 }

// Clock gives blocks' times, which it reads some neighbours at a time and remembers.
type Clock struct {
	View  *graph.View
	times map[int64]int64
}

const clockBlocks = 256

// Time is that of the block which holds a position.
func (c *Clock) Time(ctx context.Context, p schema.Pos) (int64, error) {
	if time, ok := c.times[p.Height()]; ok {
		return time, nil
	}
	if c.times == nil {
		c.times = map[int64]int64{}
	}
	first := p.Height() / clockBlocks * clockBlocks
	err := graph.Scan(ctx, c.View, schema.Blocks, []graph.Range{graph.Heights(first, first+clockBlocks-1)}, func(_ int, b *schema.Block, _ []byte) {
		c.times[b.Pos.Height()] = b.Time
	})
	return c.times[p.Height()], err
}

// Within reports whether the block that holds a position is dated within a period.
func (c *Clock) Within(ctx context.Context, period Period, p schema.Pos) (bool, error) {
	if period == (Period{}) {
		return true, nil
	}
	time, err := c.Time(ctx, p)
	return time >= period.Since && (period.Until == 0 || time <= period.Until), err
}

// Keep deletes the positions that are not Within a period.
func (c *Clock) Keep(ctx context.Context, period Period, positions []schema.Pos) ([]schema.Pos, error) {
	kept := positions[:0]
	for _, p := range positions {
		if in, err := c.Within(ctx, period, p); err != nil {
			return nil, err
		} else if in {
			kept = append(kept, p)
		}
	}
	return kept, nil
}
