// Package project derives from a finished segment all that its layer needs:
// index rows, merge edges, counts and the digest. A scan does so as it
// finishes each range, and a compaction from the stored segments, so both give
// the same layer.
package project

import (
	"context"

	"github.com/assay-btc/assay/internal/build"
	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/script"
	"github.com/assay-btc/assay/internal/settings"
	"github.com/assay-btc/assay/internal/table"
	"github.com/assay-btc/assay/services/grapher/owners"
)

// flushRows bounds the flows held back so that a bucket's ranges share a file.
const flushRows = 1 << 18

// Projector gathers the rows of one attempt, reusing its memory.
type Projector struct {
	attempt *build.Attempt
	rule    owners.Settings

	blocks, txs, scripts, spends build.Outlet[schema.Entry]
	flows                        build.Outlet[graph.Flow]
	edges                        table.Table[build.Edge]
	ledger                       schema.Ledger
	touched                      []touch
}

// Open starts an attempt.
func (p *Projector) Open(a *build.Attempt, rule owners.Settings) {
	p.attempt, p.rule, p.ledger = a, rule, p.ledger[:0]
	build.BlockIndex.Open(&p.blocks, a.Build)
	build.TxIndex.Open(&p.txs, a.Build)
	build.ScriptIndex.Open(&p.scripts, a.Build)
	build.Spends.Open(&p.spends, a.Build)
	build.Flows.Open(&p.flows, a.Build)
	p.edges.Truncate(0)
}

// Add projects all the tables of a segment. It spoils them for any other use.
func (p *Projector) Add(ctx context.Context, c *graph.Contents) error {
	seed := p.attempt.Base.Seed
	index := func(o *build.Outlet[schema.Entry], hash uint64, pos schema.Pos) {
		o.Emit(schema.Prefix(hash), schema.Entry{Key: schema.Prefix(hash), Pos: pos})
	}
	tallies, joins, s := len(p.ledger), c.CoinJoins.Rows, 0
	var counts *schema.Counts
	for tx := range c.All() {
		if b := tx.Block; tx.Pos == b.Pos {
			counts = p.ledger.At(b.Pos)
			counts.Blocks, counts.Txs, counts.Inputs, counts.Outputs = 1, int64(b.Txs), int64(b.Inputs), int64(b.Outputs)
			index(&p.blocks, seed.OfHash(&b.Hash), b.Pos)
			for ; s < len(c.Scripts.Rows) && c.Scripts.Rows[s].Pos.Height() == b.Pos.Height(); s++ {
				key := c.Scripts.Blob(s)
				if index(&p.scripts, seed.OfKey(key), c.Scripts.Rows[s].Pos); script.Type(key[0]).HasAddress() {
					counts.Addresses++
				}
			}
		}
		index(&p.txs, seed.OfHash(&c.Details.Rows[tx.Row].ID), tx.Pos)
		p.addInputs(&tx.Transaction, counts)
		p.addFlows(&tx.Transaction)
		if len(joins) > 0 && joins[0].Tx == tx.Pos {
			joins = joins[1:]
			counts.CoinJoins++
		} else if len(tx.In) > 1 {
			p.edges.Rows = p.rule.AppendEdges(p.edges.Rows, &tx.Transaction, c.Signings.Rows[tx.FirstRow:])
		}
	}
	c.Digest(p.ledger[tallies:])
	if p.flows.Len() < flushRows {
		return nil
	}
	return p.Flush(ctx)
}

func (p *Projector) addInputs(tx *schema.Transaction, counts *schema.Counts) {
	for i := range tx.In {
		switch in := &tx.In[i]; {
		case in.Late != 0:
			p.spends.Emit(uint64(in.Prev), schema.Entry{Key: uint64(in.Prev), Pos: in.Pos})
		case in.Prev == 0:
			if counts.Earlier++; !in.Known() {
				counts.Unresolved++
			}
		}
	}
	if fee, known := tx.Fee(); known {
		counts.Fees += fee
	} else {
		counts.UnknownFees++
	}
}

// Flush sends what has been gathered. It must end the attempt.
func (p *Projector) Flush(ctx context.Context) error {
	if len(p.ledger) == 0 {
		return nil
	}
	a, ledger, edges := p.attempt, p.ledger, p.edges
	p.ledger, p.edges.Rows = p.ledger[:0], p.edges.Rows[:0]
	if err := a.Send(ctx, a.Edges(), build.MergeEdges.Whole(edges)); err != nil {
		return err
	}
	return a.Send(ctx, a.Runs(), a.Tally(ledger), &p.blocks, &p.txs, &p.scripts, &p.spends, &p.flows)
}

type workspace struct {
	Projector
	rows graph.Contents
}

var workspaces build.Pool[workspace]

// Run projects the stored segments of the bucket that is the attempt's task,
// and writes those that a compaction joins.
func Run(ctx context.Context, a *build.Attempt) error {
	s, err := settings.Parse(a.Base.Settings)
	if err != nil {
		return err
	}
	return workspaces.Use(func(w *workspace) error {
		w.Open(a, s.Entities)
		err := a.EachRange(func(r int) error {
			if err := w.load(ctx, a, r); err != nil {
				return err
			}
			return w.Add(ctx, &w.rows)
		})
		if err != nil {
			return err
		}
		return w.Flush(ctx)
	})
}

func (w *workspace) load(ctx context.Context, a *build.Attempt, r int) error {
	w.rows.Reset()
	parts := a.Ranges[r].Parts
	if parts == nil {
		return w.rows.Load(ctx, a.View, a.Segment(r))
	}
	for i := range parts {
		if err := w.rows.Load(ctx, a.View, &parts[i]); err != nil {
			return err
		}
	}
	for writer := range schema.Writers {
		if err := a.PutSegment(ctx, r, &w.rows, writer); err != nil {
			return err
		}
	}
	return nil
}
