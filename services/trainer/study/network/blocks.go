package network

import (
	"cmp"
	"context"
	"fmt"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/parallel"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/services/trainer/study/nonces"
	"github.com/assay-btc/assay/services/trainer/windows"
)

// Bounds on the study's peak memory.
const bytesPerTx, bytesPerInput, bytesPerOutput = 200, 40, 16

const endsPerWindow = 1 << 17

// blocks numbers the transactions and outputs of the study's blocks from 0.
type blocks struct {
	*nonces.Headers
	// firstTx and firstOutput have one more entry, which ends the last block.
	firstTx, firstOutput []int
	inputs               int
	windows              []windows.Window
}

func readBlocks(ctx context.Context, v *graph.View, from, to int64) (b *blocks, err error) {
	b = &blocks{firstTx: []int{0}, firstOutput: []int{0}}
	if b.Headers, err = nonces.Stored(ctx, v, from, to); err != nil {
		return nil, err
	}
	for i := range b.Blocks {
		b.firstTx, b.firstOutput = append(b.firstTx, b.firstTx[i]+int(b.Blocks[i].Txs)), append(b.firstOutput, b.firstOutput[i]+int(b.Blocks[i].Outputs))
		b.inputs, b.windows = b.inputs+int(b.Blocks[i].Inputs), windows.Add(b.windows, &b.Blocks[i], endsPerWindow)
	}
	return b, nil
}

func (b *blocks) txs() int     { return b.firstTx[len(b.Blocks)] }
func (b *blocks) outputs() int { return b.firstOutput[len(b.Blocks)] }

// slot is false for an output from before the blocks, and for 0.
func (b *blocks) slot(output schema.Pos) (int, bool) {
	if output == 0 || output.Height() < b.From {
		return 0, false
	}
	return b.firstOutput[output.Height()-b.From] + output.Index(), true
}

func (b *blocks) fit(limit int64) error {
	if need := int64(b.txs()*bytesPerTx + b.inputs*bytesPerInput + b.outputs()*bytesPerOutput); need > limit {
		return fmt.Errorf("%d transactions need about %d MiB of memory, and the study may use %d MiB: choose fewer blocks with --from and --to, or allow more with --set memory_mib=N",
			b.txs(), need>>20+1, limit>>20)
	}
	return nil
}

// walk visits the transactions in order, while the next are being read.
func (b *blocks) walk(ctx context.Context, v *graph.View, visit func(*graph.Cursor)) error {
	const ahead = 3
	full, free := make(chan *graph.Contents, ahead), make(chan *graph.Contents, ahead)
	for range ahead {
		free <- new(graph.Contents)
	}
	both, ctx := parallel.NewGroup(ctx, 2)
	both.Go(func() error {
		defer close(free)
		for c := range full {
			for tx := range c.All() {
				visit(tx)
			}
			free <- c
		}
		return nil
	})
	both.Go(func() error {
		defer close(full)
		for _, w := range b.windows {
			c, visiting := <-free
			if !visiting {
				break
			}
			if err := b.load(ctx, v, w, c); err != nil {
				return err
			}
			full <- c
		}
		return nil
	})
	return both.Wait()
}

// load reuses the memory of c.
func (b *blocks) load(ctx context.Context, v *graph.View, w windows.Window, c *graph.Contents) error {
	c.Blocks.Rows = b.Blocks[w.From-b.From : w.To-b.From+1]
	tables, within := parallel.NewGroup(ctx, 3)
	tables.Go(func() error { return refill(within, v, schema.Txs, w.Heights(), &c.Txs.Rows) })
	tables.Go(func() error { return refill(within, v, schema.Inputs, w.Heights(), &c.Inputs.Rows) })
	tables.Go(func() error { return refill(within, v, schema.Outputs, w.Heights(), &c.Outputs.Rows) })
	return cmp.Or(tables.Wait(), ctx.Err())
}

func refill[T any](ctx context.Context, v *graph.View, t schema.Table[T], heights graph.Range, rows *[]T) error {
	*rows = (*rows)[:0]
	return graph.Scan(ctx, v, t, []graph.Range{heights}, func(_ int, row *T, _ []byte) { *rows = append(*rows, *row) })
}
