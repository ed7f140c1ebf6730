package features

import (
	"context"
	"fmt"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/table"
	"github.com/assay-btc/assay/services/trainer/dataset"
)

// batch is some transactions in memory. A stream reuses one for each core.
type batch struct {
	txs      []schema.Transaction
	details  []schema.Detail
	signings []schema.Signing // by input
	// back has a link for each input, and forward for each output.
	back, forward []link
	// starts has each transaction's first input and first output in those.
	starts [][2]int

	chains      map[int]*chainRow // by transaction, for the candidates
	communities *communities

	words             []uint64 // scratch
	parents, children []*link
}

// read takes any transactions of the graph.
func read(ctx context.Context, v *graph.View, positions []schema.Pos) (*batch, error) {
	for _, p := range positions {
		if v.Empty() || p.Height() < v.From() || p.Height() > v.Height() {
			return nil, fmt.Errorf("block %d is not in the graph", p.Height())
		}
	}
	txs, err := v.Transactions(ctx, positions)
	b := &batch{txs: txs}
	b.index()
	return b, err
}

// readDetails adds what the local columns need to a batch from read.
func (b *batch) readDetails(ctx context.Context, v *graph.View) (err error) {
	if b.details, err = graph.Get(ctx, v, schema.Details, b.positions()); err != nil {
		return err
	}
	return b.readSignings(ctx, v)
}

func (b *batch) readSignings(ctx context.Context, v *graph.View) error {
	b.signings = make([]schema.Signing, len(b.back))
	inputs := graph.Column(b.txs, func(tx *schema.Transaction) graph.Range { return graph.InputsOf(&tx.Tx) })
	return graph.Scan(ctx, v, schema.Signings, inputs, func(i int, s *schema.Signing, _ []byte) {
		b.signings[b.starts[i][0]+int(s.Pos-inputs[i].From)] = *s
	})
}

func (b *batch) signingsOf(i int) []schema.Signing {
	return b.signings[b.starts[i][0]:][:len(b.txs[i].In)]
}

func (b *batch) positions() []schema.Pos {
	return graph.Column(b.txs, func(tx *schema.Transaction) schema.Pos { return tx.Pos })
}

// index gives every input and output a link that has yet to be followed.
func (b *batch) index() {
	var inputs, outputs int
	b.starts = table.Grow(b.starts[:0], len(b.txs))
	for i := range b.txs {
		b.starts = append(b.starts, [2]int{inputs, outputs})
		inputs, outputs = inputs+len(b.txs[i].In), outputs+len(b.txs[i].Out)
	}
	b.back, b.forward = table.Grow(b.back[:0], inputs), table.Grow(b.forward[:0], outputs)
	for i := range b.txs {
		tx := &b.txs[i]
		for n := range tx.In {
			b.back = append(b.back, link{End: tx.In[n].Prev, Tx: graph.None})
		}
		for n := range tx.Out {
			b.forward = append(b.forward, link{End: tx.Out[n].SpentBy, Tx: graph.None})
		}
	}
}

// prepare reads what the columns need from beyond the batch's own transactions.
func (s *Source) prepare(ctx context.Context, b *batch) (err error) {
	if s.linked() {
		err = b.follow(ctx, s.view, s.has(Hop))
	}
	if err == nil && s.has(Louvain) {
		b.communities, err = s.louvain(ctx)
	}
	if err == nil && s.has(Chain) {
		b.chains, err = s.chainRows(ctx, b.txs)
	}
	return err
}

// linked reports whether some column depends on a transaction's neighbours.
func (s *Source) linked() bool { return s.has(Hop) || s.has(Degree) || s.has(Louvain) }

// fill writes the rows of a prepared batch, from its transaction first on.
func (s *Source) fill(b *batch, first int, x dataset.Matrix) {
	local, hop, degree, louvain, chain := s.has(Local), s.has(Hop), s.has(Degree), s.has(Louvain), s.has(Chain)
	for r := range x.Rows {
		i, row := first+r, x.Row(r)[:0]
		if local {
			row = b.appendLocal(row, i)
		}
		if hop || degree || louvain {
			b.meet(i)
		}
		if hop {
			row = appendHop(appendHop(row, b.txs[i].Pos, b.parents), b.txs[i].Pos, b.children)
		}
		if degree {
			row = b.appendDegree(row, i)
		}
		if louvain {
			row = b.communities.appendTo(row, b.txs[i].Pos, b.parents, b.children)
		}
		if chain {
			s.writeChain(row[len(row):x.Cols], b, i)
		}
	}
}
