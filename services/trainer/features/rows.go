package features

import (
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/table"
	"github.com/assay-btc/assay/services/trainer/dataset"
)

// The larger a batch of scattered transactions, the more pages it shares.
const smallestBatch, largestBatch = 1 << 9, 1 << 16

// Rows gives the features of any transactions, in the order asked.
func (s *Source) Rows(ctx context.Context, txs []schema.Pos) (dataset.Matrix, error) {
	if h := s.held.Load(); h != nil {
		return h.x.Take(graph.Column(txs, func(tx *schema.Pos) int32 { return int32(h.row(*tx)) })), nil
	}
	x := dataset.NewMatrix(len(txs), len(s.columns))
	return x, s.scattered(ctx, txs, func(ctx context.Context, b *batch, items []int) error {
		if s.has(Local) {
			if err := b.readDetails(ctx, s.view); err != nil {
				return err
			}
		}
		if err := s.prepare(ctx, b); err != nil {
			return err
		}
		for i, item := range items {
			s.fill(b, i, x.Slice(item, item+1))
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
	cores := runtime.GOMAXPROCS(0)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(cores)
	for some := range slices.Chunk(order, min(max(len(txs)/cores+1, smallestBatch), largestBatch)) {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			b, err := read(ctx, s.view, graph.Column(some, func(e *schema.Entry) schema.Pos { return schema.Pos(e.Key) }))
			if err != nil {
				return err
			}
			return use(ctx, b, graph.Column(some, func(e *schema.Entry) int { return int(e.Pos) }))
		})
	}
	return group.Wait()
}
