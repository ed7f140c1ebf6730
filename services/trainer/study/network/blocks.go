package network

import (
	"cmp"
	"context"
	"fmt"

	"golang.org/x/sync/errgroup"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/services/trainer/study/nonces"
)

// Bounds on the study's peak memory.
const bytesPerTx, bytesPerInput, bytesPerOutput = 200, 40, 16

// blocks numbers the transactions and outputs of the study's blocks from 0.
type blocks struct {
	*nonces.Headers
	// firstTx and firstOutput have one more entry, which ends the last block.
	firstTx, firstOutput []int
	inputs               int
}

func readBlocks(ctx context.Context, v *graph.View, from, to int64) (b *blocks, err error) {
	b = &blocks{firstTx: []int{0}, firstOutput: []int{0}}
	if b.Headers, err = nonces.Stored(ctx, v, from, to); err != nil {
		return nil, err
	}
	for i := range b.Blocks {
		b.firstTx, b.firstOutput = append(b.firstTx, b.firstTx[i]+int(b.Blocks[i].Txs)), append(b.firstOutput, b.firstOutput[i]+int(b.Blocks[i].Outputs))
		b.inputs += int(b.Blocks[i].Inputs)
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
	const outputsAtOnce, ahead = 1 << 16, 3
	full, free := make(chan *graph.Contents, ahead), make(chan *graph.Contents, ahead)
	for range ahead {
		free <- new(graph.Contents)
	}
	var reader errgroup.Group
	reader.Go(func() (err error) {
		defer close(full)
		for start, end := 0, 0; start < len(b.Blocks); start = end {
			for end < len(b.Blocks) && b.firstOutput[end]-b.firstOutput[start] < outputsAtOnce {
				end++
			}
			c, heights := <-free, graph.Heights(b.From+int64(start), b.From+int64(end)-1)
			c.Blocks.Rows = b.Blocks[start:end]
			var tables errgroup.Group
			tables.Go(func() error { return refill(ctx, v, schema.Txs, heights, &c.Txs.Rows) })
			tables.Go(func() error { return refill(ctx, v, schema.Inputs, heights, &c.Inputs.Rows) })
			tables.Go(func() error { return refill(ctx, v, schema.Outputs, heights, &c.Outputs.Rows) })
			if err := cmp.Or(tables.Wait(), ctx.Err()); err != nil {
				return err
			}
			full <- c
		}
		return nil
	})
	for c := range full {
		for tx := range c.All() {
			visit(tx)
		}
		free <- c
	}
	return reader.Wait()
}

func refill[T any](ctx context.Context, v *graph.View, t schema.Table[T], heights graph.Range, rows *[]T) error {
	*rows = (*rows)[:0]
	return graph.Scan(ctx, v, t, []graph.Range{heights}, func(_ int, row *T, _ []byte) { *rows = append(*rows, *row) })
}
