package graphs

import (
	"context"
	"fmt"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
)

const (
	endsPerWindow = 1 << 16
	blocksAtOnce  = 1 << 14
)

// builder reads the shards once, keeping 8 bytes for each input and output, and makes the edges from those.
type builder struct {
	budget
	view     *graph.View
	kind     Kind
	from, to int64
	windows  []window
	txs      *layout
	// seen marks the addresses that appear, or each transaction's first output.
	seen *ranks
}

// window is some blocks that one thread works on.
type window struct {
	from, to        int64
	inputs, outputs uint64
	firstTx         int64
	// payers and payees are in order of transaction. Between transactions they are
	// the outputs that each spends, and its own first.
	payers, payees []end

	edges     []edge
	junctions int32
}

// end is a transaction's number in its window, above a slot.
type end uint64

const slotBits = 40

func (e end) tx() int32   { return int32(e >> slotBits) }
func (e end) slot() int64 { return int64(e & (1<<slotBits - 1)) }

// plan lays out the blocks, cuts them into windows, and refuses what will not fit.
func (b *builder) plan(ctx context.Context) error {
	counts, first := b.view.Counts(), b.from
	if b.from <= b.to && b.from == b.view.From() && b.to == b.view.Height() {
		if err := b.foresee(counts, 1); err != nil {
			return err
		}
	}
	if b.from <= b.to && b.kind != Transactions {
		first = b.view.From() // an address is named by where it first appears
	}
	coins := &layout{from: first, blocks: make([][2]int64, 1), base: schema.FirstInput(0).Ordinal()}
	b.txs = &layout{from: b.from, blocks: make([][2]int64, 1)}
	var ends uint64
	for at := first; at <= b.to; at += blocksAtOnce {
		err := graph.Scan(ctx, b.view, schema.Blocks, []graph.Range{graph.Heights(at, min(at+blocksAtOnce-1, b.to))}, func(_ int, block *schema.Block, _ []byte) {
			coins.add(block.Inputs, block.Outputs)
			if block.Pos.Height() >= b.from {
				b.add(block)
				ends += block.Inputs + block.Outputs
			}
		})
		if err != nil {
			return err
		}
	}
	b.fixed = coins.slots() / 2
	if err := b.foresee(counts, float64(ends)/float64(max(counts.Inputs+counts.Outputs, 1))); err != nil {
		return err
	}
	b.seen = newRanks(coins)
	return nil
}

func (b *builder) add(block *schema.Block) {
	if n := len(b.windows); n == 0 || b.windows[n-1].inputs+b.windows[n-1].outputs >= endsPerWindow {
		b.windows = append(b.windows, window{from: block.Pos.Height(), firstTx: b.txs.slots()})
	}
	w := &b.windows[len(b.windows)-1]
	w.to, w.inputs, w.outputs = block.Pos.Height(), w.inputs+block.Inputs, w.outputs+block.Outputs
	b.txs.add(block.Txs, 0)
}

func (b *builder) inWindows(ctx context.Context, do func(context.Context, *window) error) error {
	return inTasks(ctx, len(b.windows), func(ctx context.Context, i int) error { return do(ctx, &b.windows[i]) })
}

func inTasks(ctx context.Context, tasks int, do func(ctx context.Context, task int) error) error {
	group, within := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := 0; i < tasks && within.Err() == nil; i++ {
		group.Go(func() error { return do(within, i) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}

func (b *builder) read(ctx context.Context, w *window) error {
	var stray schema.Pos
	note := func(ends *[]end, tx, at schema.Pos, mark bool) {
		number, _ := b.txs.slot(tx)
		slot, ok := b.seen.slot(at)
		if !ok {
			stray = at
			return
		}
		if *ends = append(*ends, end((number-w.firstTx)<<slotBits|slot)); mark {
			b.seen.mark(slot)
		}
	}
	heights := []graph.Range{graph.Heights(w.from, w.to)}
	w.payers = make([]end, 0, w.inputs)
	err := graph.Scan(ctx, b.view, schema.Inputs, heights, func(_ int, in *schema.Input, _ []byte) {
		if b.kind != Transactions && in.Address != 0 {
			note(&w.payers, in.Tx, in.Address, true)
		} else if b.kind == Transactions && in.Prev != 0 && in.Prev.Height() >= b.from {
			note(&w.payers, in.Tx, in.Prev, false)
		}
	})
	if err == nil && b.kind == Transactions {
		err = graph.Scan(ctx, b.view, schema.Txs, heights, func(_ int, tx *schema.Tx, _ []byte) {
			if tx.Outputs > 0 {
				note(&w.payees, tx.Pos, tx.FirstOutput, true)
			}
		})
	} else if err == nil {
		w.payees = make([]end, 0, w.outputs)
		err = graph.Scan(ctx, b.view, schema.Outputs, heights, func(_ int, out *schema.Output, _ []byte) {
			if out.Address != 0 {
				note(&w.payees, out.Tx, out.Address, true)
			}
		})
	}
	if err == nil && stray != 0 {
		err = fmt.Errorf("blocks %d to %d refer to something that block %d does not have; run `assay shards verify`", w.from, w.to, stray.Height())
	}
	return err
}
