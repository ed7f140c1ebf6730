// Package index is the stage that sorts one partition of each run and stores it.
package index

import (
	"cmp"
	"context"

	"github.com/assay-btc/assay/internal/build"
	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/shuffle"
	"github.com/assay-btc/assay/internal/table"
)

// An address with more than busy rows of history in a layer gets running
// totals: after every totalStep rows, and after the last.
const (
	busy      = 8
	totalStep = 64
)

type indexer struct {
	*build.Attempt
	inbox   shuffle.Inbox
	sorter  table.Sorter
	words   []uint64
	history table.Table[schema.Entry]
	totals  table.Table[schema.Total]
}

var indexers build.Pool[indexer]

// Run indexes the partition that is the attempt's task.
func Run(ctx context.Context, a *build.Attempt) error {
	if a.Kept != nil && a.Kept[a.Task] {
		return nil
	}
	return indexers.Use(func(x *indexer) error {
		x.Attempt = a
		if err := a.Receive(ctx, a.Runs(), &x.inbox); err != nil {
			return err
		}
		return cmp.Or(
			store(ctx, x, build.BlockIndex), store(ctx, x, build.TxIndex), store(ctx, x, build.ScriptIndex),
			store(ctx, x, build.Spends), x.storeHistory(ctx),
			store(ctx, x, build.Merges), store(ctx, x, build.Gains), store(ctx, x, build.Roots),
			store(ctx, x, build.Steps), store(ctx, x, build.Fronts), store(ctx, x, build.Verdicts),
			store(ctx, x, build.Tallies))
	})
}

// sorted returns a feed's rows, which are valid until the next call.
func sorted[T any](x *indexer, feed build.Feed[T]) (table.Table[T], error) {
	rows := table.Typed[T](table.Raw{Words: x.words[:0]})
	err := feed.Kind.Take(&x.inbox, x.Task, &rows)
	table.Sort(&x.sorter, rows.Rows)
	if words := table.Words(rows.Rows); cap(words) > cap(x.words) {
		x.words = words
	}
	return rows, err
}

func store[T any](ctx context.Context, x *indexer, feed build.Feed[T]) error {
	rows, err := sorted(x, feed)
	if err != nil {
		return err
	}
	return x.PutRun(ctx, feed.Run.Name, rows.Raw())
}

func (x *indexer) storeHistory(ctx context.Context) error {
	flows, err := sorted(x, build.Flows)
	if err != nil {
		return err
	}
	x.split(flows.Rows)
	return cmp.Or(x.PutRun(ctx, schema.History.Name, x.history.Raw()), x.PutRun(ctx, schema.Totals.Name, x.totals.Raw()))
}

func (x *indexer) split(flows []graph.Flow) {
	history, totals := x.history.Rows[:0], x.totals.Rows[:0]
	var total schema.Total
	for i := range flows {
		f := &flows[i]
		if f.Address != total.Address {
			total = schema.Total{Address: f.Address}
		}
		total.Tx, total.Count = f.Tx, total.Count+1
		total.Add(f.Amounts)
		history = append(history, schema.Entry{Key: uint64(f.Address), Pos: f.Tx})
		if total.Count%totalStep == 0 || total.Count > busy && (i+1 == len(flows) || flows[i+1].Address != f.Address) {
			totals = append(totals, total)
		}
	}
	x.history.Rows, x.totals.Rows = history, totals
}
