// Package link is the stage that finishes a range's outputs, with their
// addresses and spenders, and passes each coin on to the range that spends it.
package link

import (
	"cmp"
	"context"

	"github.com/assay-btc/assay/internal/build"
	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/shuffle"
	"github.com/assay-btc/assay/internal/table"
)

type linker struct {
	*build.Attempt
	router       build.Router
	inbox, draft shuffle.Inbox

	rows      graph.Contents
	sighted   table.Table[schema.Item]
	undone    table.Table[schema.Input]
	names     table.Table[build.Name]
	spent     table.Table[schema.Entry]
	addresses []schema.Pos // by local number
	prevouts  shuffle.Box[schema.Input]
}

var linkers build.Pool[linker]

// Run links the ranges of the bucket that is the attempt's task.
func Run(ctx context.Context, a *build.Attempt) error {
	return linkers.Use(func(l *linker) error {
		l.Attempt, l.router = a, a.Router()
		build.Prevouts.Open(&l.prevouts, a.Coins())
		if err := a.Receive(ctx, a.Links(), &l.inbox); err != nil {
			return err
		}
		if err := a.EachRange(func(r int) error { return l.link(ctx, r) }); err != nil {
			return err
		}
		return l.flush(ctx, 0)
	})
}

// flushRows bounds the coins held back so that a bucket's ranges share a file.
const flushRows = 1 << 17

func (l *linker) flush(ctx context.Context, atLeast int) error {
	if l.prevouts.Len() <= atLeast {
		return nil
	}
	return l.Send(ctx, l.Coins(), &l.prevouts)
}

func (l *linker) link(ctx context.Context, r int) error {
	if l.rows.Reset(); l.Stored(r) {
		return l.lend(ctx, r)
	}
	if err := cmp.Or(l.rows.Load(ctx, l.View, l.Segment(r), schema.Blocks.Name), l.ReceiveDraft(ctx, r, &l.draft)); err != nil {
		return err
	}
	err := cmp.Or(
		build.DraftOutputs.Take(&l.draft, 0, &l.rows.Outputs),
		build.DraftScripts.Take(&l.draft, 0, &l.sighted),
		build.Prevouts.Take(&l.draft, 0, &l.undone),
		build.Names.Take(&l.inbox, r, &l.names),
		build.Spent.Take(&l.inbox, r, &l.spent))
	if err != nil {
		return err
	}
	l.name(r)
	if err := l.spend(r); err != nil {
		return err
	}
	if err := l.PutSegment(ctx, r, &l.rows, schema.Linker); err != nil {
		return err
	}
	return l.flush(ctx, flushRows)
}

// name replaces local numbers by addresses, and keeps the scripts that are new.
func (l *linker) name(r int) {
	l.addresses = append(l.addresses[:0], 0)
	for _, s := range l.sighted.Rows {
		l.addresses = append(l.addresses, s.Pos)
	}
	for _, n := range l.names.Rows {
		l.addresses[n.Local+1] = n.Pos
	}
	for i, s := range l.sighted.Rows {
		if l.addresses[i+1] == s.Pos {
			l.rows.Scripts.Add(s, l.sighted.Blob(i))
		}
	}
	for i := range l.rows.Outputs.Rows {
		out := &l.rows.Outputs.Rows[i]
		out.Address = l.addresses[out.Address]
	}
	for _, in := range l.undone.Rows {
		in.Address = l.addresses[in.Address]
		l.prevouts.Add(r, in)
	}
}

// spend marks the outputs that later ranges spend, and sends them their coins.
func (l *linker) spend(r int) error {
	layout, outputs := l.rows.Layout(), l.rows.Outputs.Rows
	for _, s := range l.spent.Rows {
		out := &outputs[layout.Row(schema.Pos(s.Key))]
		if out.SpentBy != 0 {
			return build.BadInput(max(s.Pos, out.SpentBy), build.DoubleSpend)
		}
		out.SpentBy = s.Pos
	}
	end := schema.BlockEnd(l.Ranges[r].To)
	for i := range outputs {
		if out := &outputs[i]; out.SpentBy > end {
			l.pass(out, out.SpentBy)
		}
	}
	return nil
}

func (l *linker) pass(out *schema.Output, input schema.Pos) {
	in := schema.Input{Pos: input, Coin: out.Coin, Prev: out.Pos}
	if out.SpentBy != input {
		in.Late = 1
	}
	if r := l.router.Range(input); !l.Stored(r) {
		l.prevouts.Add(r, in)
	}
}

// lend is all that a replay needs of a segment that survived: the coins that
// lost ranges spend.
func (l *linker) lend(ctx context.Context, r int) error {
	if err := build.Spent.Take(&l.inbox, r, &l.spent); err != nil || len(l.spent.Rows) == 0 {
		return err
	}
	if err := l.rows.Load(ctx, l.View, l.Segment(r), schema.Blocks.Name, schema.Outputs.Name); err != nil {
		return err
	}
	layout := l.rows.Layout()
	for _, s := range l.spent.Rows {
		l.pass(&l.rows.Outputs.Rows[layout.Row(schema.Pos(s.Key))], s.Pos)
	}
	return l.flush(ctx, flushRows)
}
