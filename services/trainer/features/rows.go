package features

import (
	"context"
	"slices"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/parallel"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/table"
	"github.com/assay-btc/assay/services/trainer/dataset"
)

// The larger a batch of scattered transactions, the more pages it shares.
const smallestBatch, largestBatch = 1 << 9, 1 << 16

// Rows gives the features of any transactions, in the order asked.
func (s *Source) Rows(ctx context.Context, txs []schema.Pos) (dataset.Matrix, error) {
	x, h := dataset.NewMatrix(len(txs), len(s.columns)), s.held.Load()
	rest, places := h.split(txs, func(i int) { copy(x.Row(i), h.x.Row(h.row(txs[i]))) })
	return x, s.scattered(ctx, rest, func(ctx context.Context, b *batch, items []int) error {
		if s.has(Local) {
			if err := b.readDetails(ctx, s.view); err != nil {
				return err
			}
		}
		if err := s.prepare(ctx, b); err != nil {
			return err
		}
		for i, item := range items {
			s.fill(b, i, x.Slice(places[item], places[item]+1))
		}
		return nil
	})
}

// scattered reads transactions in batches of neighbouring positions, on all
// cores. Items says where in txs a batch's transactions stand.
func (s *Source) scattered(ctx context.Context, txs []schema.Pos, use func(ctx context.Context, b *batch, items []int) error) error {
	order := make([]schema.Entry, len(txs))
	for i, tx := range txs {
		order[i] = schema.Entry{Key: uint64(tx), Pos: schema.Pos(i)}
	}
	table.Sort(new(table.Sorter), order)
	return parallel.Batches(ctx, len(order), smallestBatch, largestBatch, func(ctx context.Context, from, to int) error {
		some := order[from:to]
		b, err := read(ctx, s.view, graph.Column(some, func(e *schema.Entry) schema.Pos { return schema.Pos(e.Key) }))
		if err != nil {
			return err
		}
		return use(ctx, b, graph.Column(some, func(e *schema.Entry) int { return int(e.Pos) }))
	})
}

// newSet has a row for each transaction, with no column and no class.
func newSet(txs []schema.Pos) *dataset.Set {
	set := &dataset.Set{
		X: dataset.NewMatrix(len(txs), 0), Keys: make([]uint64, len(txs)), Steps: make([]int32, len(txs)),
		Y: slices.Repeat([]int32{dataset.Unlabelled}, len(txs)), Classes: dataset.IllicitClasses,
	}
	for i, tx := range txs {
		set.Keys[i], set.Steps[i] = uint64(tx), int32(tx.Height())
	}
	return set
}
