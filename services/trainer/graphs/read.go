package graphs

import (
	"context"
	"fmt"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/parallel"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/services/trainer/windows"
)

const endsPerWindow = 1 << 16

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
	windows.Window
	firstTx int64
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
	var cuts []windows.Window
	err := windows.EachBlock(ctx, b.view, first, b.to, func(block *schema.Block) {
		coins.add(block.Inputs, block.Outputs)
		if block.Pos.Height() >= b.from {
			b.txs.add(block.Txs, 0)
			cuts, ends = windows.Add(cuts, block, endsPerWindow), ends+block.Inputs+block.Outputs
		}
	})
	if err != nil {
		return err
	}
	for _, w := range cuts {
		b.windows = append(b.windows, window{Window: w, firstTx: b.txs.blocks[w.From-b.from][0]})
	}
	b.fixed = coins.slots() / 2
	if err := b.foresee(counts, float64(ends)/float64(max(counts.Inputs+counts.Outputs, 1))); err != nil {
		return err
	}
	b.seen = newRanks(coins)
	return nil
}

func (b *builder) inWindows(ctx context.Context, do func(context.Context, *window) error) error {
	return parallel.Each(ctx, len(b.windows), func(ctx context.Context, i int) error { return do(ctx, &b.windows[i]) })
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
	heights := []graph.Range{w.Heights()}
	w.payers = make([]end, 0, w.Inputs)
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
		w.payees = make([]end, 0, w.Outputs)
		err = graph.Scan(ctx, b.view, schema.Outputs, heights, func(_ int, out *schema.Output, _ []byte) {
			if out.Address != 0 {
				note(&w.payees, out.Tx, out.Address, true)
			}
		})
	}
	if err == nil && stray != 0 {
		err = fmt.Errorf("blocks %d to %d refer to something that block %d does not have; run `assay shards verify`", w.From, w.To, stray.Height())
	}
	return err
}
