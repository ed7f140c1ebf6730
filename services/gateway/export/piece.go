package export

import (
	"context"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/labels"
	"github.com/assay-btc/assay/internal/schema"
)

// need is what a table must have read, beyond the blocks.
type need uint

const (
	needTxs       need = 1 << iota // the transactions with their txids, inputs and outputs
	needSpent                      // the outpoint and sequence of each input
	needAddresses                  // the address of each input and output
	needOwners                     // the addresses that first appear, with their entities
	needLabels
)

// piece is some consecutive blocks, with the names of all that they refer to.
type piece struct {
	*Source
	graph.Contents
	span   Span
	layout graph.Layout
	// firstTx is the row of each block's coinbase, by its height above the first.
	firstTx []int

	txids hashes // by row of Txs
	spent spent
	// words spells the Scripts, by row, and then other addresses and entities.
	words words
	// The address of each row of Inputs and of Outputs.
	inputAddress, outputAddress []word
	// older are the addresses of those rows that first appear before the piece.
	older  []owner
	owners []owner // by row of Scripts
	placed *labels.Placed
}

func (s *Source) read(ctx context.Context, span Span, needs need) (p *piece, err error) {
	if err := s.check(ctx, span); err != nil {
		return nil, err
	}
	names := []string{schema.Blocks.Name}
	if needs&needTxs != 0 {
		names = append(names, schema.Txs.Name, schema.Details.Name, schema.Inputs.Name, schema.Outputs.Name)
	}
	if needs&needSpent != 0 {
		names = append(names, schema.Signings.Name, schema.Outpoints.Name)
	}
	if needs&(needAddresses|needOwners) != 0 {
		names = append(names, schema.Scripts.Name)
	}
	c, err := s.Window(ctx, span.From, span.To, names...)
	if err != nil {
		return nil, err
	}
	p = &piece{Source: s, Contents: *c, span: span, layout: c.Layout(), firstTx: make([]int, span.To-span.From+1)}
	row := 0
	for _, b := range p.Blocks.Rows {
		p.firstTx[b.Pos.Height()-span.From], row = row, row+int(b.Txs)
	}
	p.spellOwn()
	if needs&needSpent != 0 {
		err = p.findSpent(ctx)
	}
	if needs&needAddresses != 0 && err == nil {
		err = p.findAddresses(ctx)
	}
	if needs&needOwners != 0 && err == nil {
		err = p.findOwners(ctx)
	}
	if needs&needLabels != 0 && err == nil {
		p.placed, err = s.Labels()
	}
	return p, err
}

// check keeps a made-up piece from taking more memory than a true one.
func (s *Source) check(ctx context.Context, span Span) error {
	if span.From < s.Whole.From || span.To > s.Whole.To {
		return ErrNoPiece
	}
	blocks, err := s.Window(ctx, span.From, span.To, schema.Blocks.Name)
	if err != nil {
		return err
	}
	var rows uint64
	for i := range blocks.Blocks.Rows {
		rows += weight(&blocks.Blocks.Rows[i])
	}
	if rows == 0 || rows > pieceRows && span.From != span.To {
		return ErrNoPiece
	}
	return nil
}

// holds reports whether a position, which is not above the piece, is in it.
func (p *piece) holds(at schema.Pos) bool { return at >= schema.BlockStart(p.span.From) }

func (p *piece) txRow(tx schema.Pos) int { return p.firstTx[tx.Height()-p.span.From] + tx.Ordinal() }

func (p *piece) txid(tx schema.Pos) []byte { return p.txids.at(p.txRow(tx)) }

func (p *piece) vout(o *schema.Output) int64 {
	return int64(o.Pos - p.Txs.Rows[p.txRow(o.Tx)].FirstOutput)
}

// spent is what the inputs spend, by row of Inputs.
type spent struct {
	tx   []int32 // in txids, which has the older ones after the piece's own
	vout []uint32
}

func (p *piece) findSpent(ctx context.Context) error {
	inputs := p.Inputs.Rows
	p.spent = spent{make([]int32, len(inputs)), make([]uint32, len(inputs))}
	var far []wanted
	outside := p.Outpoints.Rows
	for i := range inputs {
		switch prev := inputs[i].Prev; {
		case prev == 0:
			p.spent.tx[i], p.spent.vout[i], outside = p.txids.add(&outside[0].ID), uint32(outside[0].Index), outside[1:]
		case p.holds(prev):
			o := &p.Outputs.Rows[p.layout.Row(prev)]
			p.spent.tx[i], p.spent.vout[i] = int32(p.txRow(o.Tx)), uint32(p.vout(o))
		default:
			far = append(far, wanted{prev, uint64(i)})
		}
	}
	outpoints, err := p.View.Outpoints(ctx, distinct(far))
	if err != nil {
		return err
	}
	var tx int32
	for n, w := range far { // the outputs of one transaction are neighbours
		o := &outpoints[w.At]
		if n == 0 || o.ID != outpoints[far[n-1].At].ID {
			tx = p.txids.add(&o.ID)
		}
		p.spent.tx[w.Row], p.spent.vout[w.Row] = tx, uint32(o.Index)
	}
	return nil
}
