// Package parse is the stage that turns a range of blocks into rows. It
// resolves the spends that stay within the range, and sends the others, with
// the range's txids and addresses, to the join.
package parse

import (
	"context"
	"errors"

	"github.com/btcsuite/btcd/chainhash/v2"

	"github.com/assay-btc/assay/internal/block"
	"github.com/assay-btc/assay/internal/build"
	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/hashindex"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/shuffle"
	"github.com/assay-btc/assay/internal/table"
	"github.com/assay-btc/assay/services/parser/source"
)

// bytesPerTx sizes the tables, which grow if it is too hopeful.
const bytesPerTx = 500

type parser struct {
	seed       schema.Seed
	partitions int
	block      block.Block

	// rows.Outputs and rows.Scripts are drafts, in which an address is its
	// number in rows.Scripts, from 1.
	rows      graph.Contents
	prevouts  table.Table[schema.Input]
	own       map[chainhash.Hash]bool // the block's txids, once a prevout needs them
	txs       hashindex.Index
	outputRow []uint32 // of each transaction's first output
	addresses hashindex.Index
	keys      table.Table[schema.Item] // the owners that wait for their numbers

	origins   shuffle.Box[build.Origin]
	claims    shuffle.Box[schema.Outpoint]
	sightings shuffle.Box[build.Name]
}

var parsers build.Pool[parser]

// Run parses the blocks of the range that is the attempt's task.
func Run(ctx context.Context, a *build.Attempt, sources *source.Access, blocks []source.Location) error {
	if a.Stored(a.Task) {
		return parsers.Use(func(p *parser) error { return p.recall(ctx, a) })
	}
	reader, err := sources.Open(ctx, a.Dir, blocks)
	if err != nil {
		return err
	}
	defer reader.Close()
	start := a.From()
	if !a.Base.Empty() {
		start = a.Base.From()
	}
	return parsers.Use(func(p *parser) error {
		p.reset(a)
		for _, at := range blocks {
			err := reader.Block(at, &p.block)
			if err == nil && start > 1 {
				err = p.addPrevouts(reader, at, start)
			}
			if errors.Is(err, source.ErrBadInput) {
				return &build.BadBlock{Height: at.Height, Err: err}
			}
			if err == nil {
				err = p.addBlock(at.Height)
			}
			if err == nil {
				err = ctx.Err()
			}
			if err != nil {
				return err
			}
		}
		return p.write(ctx, a)
	})
}

func (p *parser) reset(a *build.Attempt) {
	p.seed, p.partitions = a.Base.Seed, a.Partitions
	p.own = map[chainhash.Hash]bool{}
	p.rows.Reset()
	p.prevouts.Truncate(0)
	p.outputRow = p.outputRow[:0]
	txs := int(a.Ranges[a.Task].Bytes / bytesPerTx)
	p.rows.Txs.Rows, p.rows.Details.Rows = table.Grow(p.rows.Txs.Rows, txs), table.Grow(p.rows.Details.Rows, txs)
	p.rows.Signings.Rows, p.rows.Outputs.Rows = table.Grow(p.rows.Signings.Rows, 3*txs), table.Grow(p.rows.Outputs.Rows, 3*txs)
	p.txs.Reset(txs)
	p.addresses.Reset(2 * txs)
	build.Origins.Open(&p.origins, a.Joins())
	build.Claims.Open(&p.claims, a.Joins())
	build.Sightings.Open(&p.sightings, a.Joins())
}

func (p *parser) write(ctx context.Context, a *build.Attempt) error {
	if err := a.PutSegment(ctx, a.Task, &p.rows, schema.Parser); err != nil {
		return err
	}
	if err := a.Send(ctx, a.Joins(), &p.origins, &p.claims, &p.sightings); err != nil {
		return err
	}
	return a.Send(ctx, a.Drafts(a.Task),
		build.DraftOutputs.Whole(p.rows.Outputs), build.DraftScripts.Whole(p.rows.Scripts), build.Prevouts.Whole(p.prevouts))
}
