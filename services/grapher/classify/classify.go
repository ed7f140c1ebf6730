// Package classify is the stage that finishes a range: it gives each input its
// coin, applies the CoinJoin rules, and then projects the segment.
package classify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/assay-btc/assay/internal/build"
	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/settings"
	"github.com/assay-btc/assay/internal/shuffle"
	"github.com/assay-btc/assay/internal/table"
	"github.com/assay-btc/assay/services/detector/coinjoin"
	"github.com/assay-btc/assay/services/grapher/project"
)

type classifier struct {
	*build.Attempt
	inbox     shuffle.Inbox
	rows      graph.Contents
	prevouts  table.Table[schema.Input]
	detector  *coinjoin.Detector
	shape     coinjoin.Tx
	projector project.Projector
}

var classifiers build.Pool[classifier]

// Run classifies the ranges of the bucket that is the attempt's task.
func Run(ctx context.Context, a *build.Attempt) error {
	s, err := settings.Parse(a.Base.Settings)
	if err != nil {
		return err
	}
	var coordinators []uint64
	for _, result := range a.Results[build.Join] {
		coordinators = append(coordinators, result.Coordinators...)
	}
	return classifiers.Use(func(c *classifier) error {
		c.Attempt, c.detector = a, coinjoin.New(s.CoinJoin, a.Base.Network == "mainnet", coordinators)
		c.projector.Open(a, s.Entities)
		if err := a.Receive(ctx, a.Coins(), &c.inbox); err != nil {
			return err
		}
		if err := a.EachRange(func(r int) error { return c.finish(ctx, r) }); err != nil {
			return err
		}
		return c.projector.Flush(ctx)
	})
}

func (c *classifier) finish(ctx context.Context, r int) error {
	if c.Stored(r) {
		return nil
	}
	c.rows.Reset()
	if err := c.rows.Load(ctx, c.View, c.Segment(r)); err != nil {
		return err
	}
	if err := c.fillInputs(r); err != nil {
		return err
	}
	for tx := range c.rows.All() {
		if fee, known := tx.Fee(); known && fee < 0 {
			return &build.BadBlock{Height: tx.Pos.Height(), Err: fmt.Errorf("transaction %s of block %d pays out more than it spends", c.rows.Details.Rows[tx.Row].ID, tx.Pos.Height())}
		}
		if c.detector.Possible(len(tx.In), len(tx.Out)) {
			c.detect(tx)
		}
	}
	if err := c.PutSegment(ctx, r, &c.rows, schema.Classifier); err != nil || c.Kind == build.Reparse {
		return err
	}
	return c.projector.Add(ctx, &c.rows)
}

func (c *classifier) fillInputs(r int) error {
	inputs := table.Grow(c.rows.Inputs.Rows, len(c.rows.Signings.Rows))
	for _, tx := range c.rows.Txs.Rows {
		for i := range schema.Pos(tx.Inputs) {
			inputs = append(inputs, schema.Input{Pos: tx.FirstInput + i, Tx: tx.Pos})
		}
	}
	c.rows.Inputs.Rows = inputs
	layout, end := c.rows.Layout(), schema.BlockEnd(c.Ranges[r].To)
	for i := range c.rows.Outputs.Rows {
		if out := &c.rows.Outputs.Rows[i]; out.SpentBy != 0 && out.SpentBy <= end {
			in := &inputs[layout.Row(out.SpentBy)]
			in.Coin, in.Prev = out.Coin, out.Pos
		}
	}
	err := build.Prevouts.Each(&c.inbox, r, &c.prevouts, func() error {
		for i := range c.prevouts.Rows {
			p := &c.prevouts.Rows[i]
			// A source that gives no heights also tells of coins that the graph has.
			if in := &inputs[layout.Row(p.Pos)]; in.Prev == 0 {
				in.Coin, in.Prev, in.Late = p.Coin, p.Prev, p.Late
			}
		}
		return nil
	})
	err = errors.Join(err, build.Unresolved.Take(&c.inbox, r, &c.rows.Outpoints))
	slices.SortFunc(c.rows.Outpoints.Rows, func(a, b schema.Outpoint) int { return cmp.Compare(a.Pos, b.Pos) })
	return err
}

func (c *classifier) detect(tx *graph.Cursor) {
	coin := func(c *schema.Coin) coinjoin.Coin {
		return coinjoin.Coin{Value: c.Value, Owner: uint64(c.Address), Type: c.Type()}
	}
	c.shape = coinjoin.Tx{Inputs: c.shape.Inputs[:0], Outputs: c.shape.Outputs[:0], Time: tx.Block.Time}
	for i := range tx.In {
		c.shape.Inputs = append(c.shape.Inputs, coin(&tx.In[i].Coin))
	}
	for i := range tx.Out {
		c.shape.Outputs = append(c.shape.Outputs, coin(&tx.Out[i].Coin))
	}
	if m := c.detector.Detect(&c.shape); m.Family != coinjoin.None {
		c.rows.CoinJoins.Rows = append(c.rows.CoinJoins.Rows, schema.CoinJoin{
			Tx: tx.Pos, Family: uint64(m.Family), Confidence: uint64(m.Confidence), Denomination: m.Denomination, EqualOutputs: uint64(m.EqualOutputs),
		})
	}
}
