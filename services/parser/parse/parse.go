// Package parse is the stage that turns a range of blocks into rows. It
// resolves the spends that stay within the range, and sends the others, with
// the range's txids and addresses, to the join.
package parse

import (
	"bytes"
	"context"
	"errors"

	"github.com/assay-btc/assay/internal/block"
	"github.com/assay-btc/assay/internal/build"
	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/hashindex"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/script"
	"github.com/assay-btc/assay/internal/shuffle"
	"github.com/assay-btc/assay/internal/table"
	"github.com/assay-btc/assay/services/parser/source"
)

// bytesPerTx sizes the hash indexes, which grow if it is too hopeful.
const bytesPerTx = 500

type parser struct {
	seed       schema.Seed
	partitions int
	block      block.Block

	// rows.Outputs and rows.Scripts are drafts, in which an address is its
	// number in rows.Scripts, from 1.
	rows      graph.Contents
	prevouts  table.Table[schema.Input]
	txs       hashindex.Index
	outputRow []uint32 // of each transaction's first output
	addresses hashindex.Index

	origins   shuffle.Box[build.Origin]
	claims    shuffle.Box[schema.Outpoint]
	sightings shuffle.Box[build.Name]
}

var parsers build.Pool[parser]

// Run parses the blocks of the range that is the attempt's task.
func Run(ctx context.Context, a *build.Attempt, blocks []source.Location) error {
	reader, err := source.Open(a.Dir)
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
	p.rows.Reset()
	p.prevouts.Truncate(0)
	p.outputRow = p.outputRow[:0]
	txs := int(a.Ranges[a.Task].Bytes / bytesPerTx)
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

// addPrevouts takes the coins that come from below the graph's start out of
// the undo files. It runs before addBlock, since inputs have the lower positions.
func (p *parser) addPrevouts(reader *source.Reader, at source.Location, start int64) error {
	prevouts, err := reader.Prevouts(at, &p.block, start)
	for i, prevout := range prevouts {
		if prevout.Height < start {
			pos := schema.FirstInput(at.Height) + schema.Pos(i)
			p.prevouts.Rows = append(p.prevouts.Rows, schema.Input{Pos: pos, Coin: p.coin(pos, prevout.Value, prevout.Script)})
		}
	}
	return err
}

func (p *parser) addBlock(height int64) error {
	b, rows := &p.block, &p.rows
	coinbase := &b.Inputs[0]
	rows.Blocks.Data = append(rows.Blocks.Data, b.Raw[:schema.HeaderSize]...)
	rows.Blocks.Add(schema.Block{
		Pos: schema.BlockStart(height), Txs: uint64(len(b.Txs)), Inputs: uint64(len(b.Inputs) - 1), Outputs: uint64(len(b.Outputs)),
		Time: schema.HeaderTime(b.Raw), Size: uint64(len(b.Raw)), Weight: uint64(b.Weight),
		CoinbaseSequence: uint64(coinbase.Sequence), Hash: schema.HashOf(&b.Hash),
	}, b.Bytes(coinbase.Script))

	row := schema.Tx{Pos: schema.BlockStart(height), FirstInput: schema.FirstInput(height), FirstOutput: schema.FirstOutput(height)}
	for i := range b.Txs {
		tx := &b.Txs[i]
		if row.Outputs = uint64(tx.Outputs); i > 0 {
			row.Inputs = uint64(tx.Inputs)
		}
		for j := range uint32(row.Inputs) {
			if err := p.addInput(row.FirstInput+schema.Pos(j), &b.Inputs[tx.FirstInput+j]); err != nil {
				return err
			}
		}
		p.addTx(&row, tx)
		for j := range tx.Outputs {
			p.addOutput(row.FirstOutput+schema.Pos(j), row.Pos, &b.Outputs[tx.FirstOutput+j])
		}
		row.Pos, row.FirstInput, row.FirstOutput = row.Pos+1, row.FirstInput+schema.Pos(row.Inputs), row.FirstOutput+schema.Pos(row.Outputs)
	}
	return nil
}

func (p *parser) findTx(id *schema.Hash) (hash uint64, row, slot int) {
	hash = p.seed.OfHash(id)
	row, slot = p.txs.Find(hash, func(row int) bool { return p.rows.Details.Rows[row].ID == *id })
	return hash, row, slot
}

func (p *parser) addTx(row *schema.Tx, tx *block.Tx) {
	id := schema.HashOf(&tx.ID)
	hash, _, slot := p.findTx(&id)
	p.txs.Set(slot, hash, len(p.rows.Txs.Rows)) // a repeated txid replaces the earlier one
	p.origins.Add(schema.Place(hash, p.partitions), build.Origin{FirstOutput: row.FirstOutput, Outputs: row.Outputs, ID: id})
	p.outputRow = append(p.outputRow, uint32(len(p.rows.Outputs.Rows)))
	p.rows.Txs.Rows = append(p.rows.Txs.Rows, *row)
	p.rows.Details.Rows = append(p.rows.Details.Rows, schema.Detail{
		Pos: row.Pos, Version: uint64(tx.Version), LockTime: uint64(tx.LockTime), Size: uint64(tx.Size), Weight: uint64(tx.Weight), ID: id,
	})
}

func (p *parser) addInput(pos schema.Pos, in *block.Input) error {
	p.rows.Signings.Rows = append(p.rows.Signings.Rows, schema.Signing{Pos: pos, Sequence: schema.SequenceOf(in.Sequence), Sighash: uint64(in.Sighash)})
	id := schema.HashOf(p.block.PrevID(in))
	hash, parent, _ := p.findTx(&id)
	if parent < 0 {
		p.claims.Add(schema.Place(hash, p.partitions), schema.Outpoint{Pos: pos, Index: uint64(in.PrevIndex), ID: id})
		return nil
	}
	outputs, row := p.rows.Outputs.Rows, int(p.outputRow[parent])+int(in.PrevIndex)
	if row >= len(outputs) || outputs[row].Tx != p.rows.Details.Rows[parent].Pos {
		return build.BadInput(pos, build.NoSuchOutput)
	}
	if outputs[row].SpentBy != 0 {
		return build.BadInput(pos, build.DoubleSpend)
	}
	outputs[row].SpentBy = pos
	return nil
}

func (p *parser) addOutput(pos, tx schema.Pos, out *block.Output) {
	pkScript := p.block.Bytes(out.Script)
	coin := p.coin(pos, out.Value, pkScript)
	if coin.Type() == script.NullData {
		p.rows.Payloads.Add(schema.Item{Pos: pos}, pkScript)
	}
	p.rows.Outputs.Rows = append(p.rows.Outputs.Rows, schema.Output{Pos: pos, Tx: tx, Coin: coin})
}

// coin gives the script's owner its local number, and tells the join of an
// owner that is new to the range.
func (p *parser) coin(pos schema.Pos, value int64, pkScript []byte) schema.Coin {
	scripts := &p.rows.Scripts
	data, kind := script.AppendKey(scripts.Data, pkScript)
	key := data[len(scripts.Data):]
	if len(key) == 0 {
		return schema.Coin{Value: value, Kind: uint64(kind)}
	}
	hash := p.seed.OfKey(key)
	row, slot := p.addresses.Find(hash, func(row int) bool { return bytes.Equal(scripts.Blob(row), key) })
	if row < 0 {
		row, scripts.Data = len(scripts.Rows), data
		scripts.Add(schema.Item{Pos: pos}, nil)
		p.addresses.Set(slot, hash, row)
		p.sightings.Slots[schema.Place(hash, p.partitions)].Add(build.Name{Pos: pos, Local: uint64(row)}, key)
	}
	return schema.Coin{Value: value, Address: schema.Pos(row + 1), Kind: uint64(kind)}
}
