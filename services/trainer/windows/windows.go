// Package windows cuts a range of blocks into pieces that one thread can hold in memory.
package windows

import (
	"context"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
)

// Window is some consecutive blocks.
type Window struct {
	From, To        int64
	Inputs, Outputs uint64
}

// Heights is the range of its rows.
func (w Window) Heights() graph.Range { return graph.Heights(w.From, w.To) }

// Add puts the next block in the last window, or in a new one if that has size inputs and outputs already.
func Add(all []Window, block *schema.Block, size uint64) []Window {
	if n := len(all); n == 0 || all[n-1].Inputs+all[n-1].Outputs >= size {
		all = append(all, Window{From: block.Pos.Height()})
	}
	w := &all[len(all)-1]
	w.To, w.Inputs, w.Outputs = block.Pos.Height(), w.Inputs+block.Inputs, w.Outputs+block.Outputs
	return all
}

// EachBlock visits the blocks from one height to another, in order.
func EachBlock(ctx context.Context, v *graph.View, from, to int64, visit func(*schema.Block)) (err error) {
	const atOnce = 1 << 14
	for ; from <= to && err == nil; from += atOnce {
		err = graph.Scan(ctx, v, schema.Blocks, []graph.Range{graph.Heights(from, min(from+atOnce-1, to))}, func(_ int, b *schema.Block, _ []byte) { visit(b) })
	}
	return err
}
