package graph

import (
	"context"

	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/table"
)

// Transactions reads whole transactions.
func (v *View) Transactions(ctx context.Context, positions []schema.Pos) ([]schema.Transaction, error) {
	rows, err := Get(ctx, v, schema.Txs, positions)
	if err != nil {
		return nil, err
	}
	var inputs, outputs uint64
	for i := range rows {
		inputs, outputs = inputs+rows[i].Inputs, outputs+rows[i].Outputs
	}
	in, out := make([]schema.Input, inputs), make([]schema.Output, outputs)
	txs := make([]schema.Transaction, len(rows))
	for i, rest, restOut := 0, in, out; i < len(rows); i++ {
		txs[i] = schema.Transaction{Tx: rows[i], In: rest[:rows[i].Inputs], Out: restOut[:rows[i].Outputs]}
		rest, restOut = rest[rows[i].Inputs:], restOut[rows[i].Outputs:]
	}
	err = Scan(ctx, v, schema.Inputs, Column(rows, InputsOf), func(i int, row *schema.Input, _ []byte) {
		txs[i].In[row.Pos-rows[i].FirstInput] = *row
	})
	if err != nil {
		return nil, err
	}
	err = Scan(ctx, v, schema.Outputs, Column(rows, OutputsOf), func(i int, row *schema.Output, _ []byte) {
		txs[i].Out[row.Pos-rows[i].FirstOutput] = *row
	})
	if err != nil {
		return nil, err
	}
	return txs, v.settleSpends(ctx, out)
}

// Block reads all the transactions of a stored block into the memory of txs,
// and also gives their inputs and outputs in one slice each.
func (v *View) Block(ctx context.Context, height int64, txs []schema.Transaction) (_ []schema.Transaction, in []schema.Input, out []schema.Output, err error) {
	rows, err := wholeBlock(ctx, v, schema.Txs, height)
	if err == nil {
		in, err = wholeBlock(ctx, v, schema.Inputs, height)
	}
	if err == nil {
		out, err = wholeBlock(ctx, v, schema.Outputs, height)
	}
	if err != nil {
		return nil, nil, nil, err
	}
	txs = txs[:0]
	for _, tx := range rows {
		txs = append(txs, schema.Transaction{Tx: tx, In: in[tx.FirstInput.Index():][:tx.Inputs], Out: out[tx.FirstOutput.Index():][:tx.Outputs]})
	}
	return txs, in, out, v.settleSpends(ctx, out)
}

func wholeBlock[T any](ctx context.Context, v *View, t schema.Table[T], height int64) ([]T, error) {
	rows, err := v.rowsWithin(ctx, &v.Segments[v.segmentFrom(schema.BlockStart(height))], t.Writer, t.Name, Heights(height, height))
	if err != nil {
		return nil, err
	}
	return table.Typed[T](rows).Rows, nil
}

// InputsOf is the range of a transaction's inputs, which is empty for a coinbase.
func InputsOf(tx *schema.Tx) Range {
	return Range{tx.FirstInput, tx.FirstInput + schema.Pos(tx.Inputs) - 1}
}

// OutputsOf is the range of a transaction's outputs.
func OutputsOf(tx *schema.Tx) Range {
	return Range{tx.FirstOutput, tx.FirstOutput + schema.Pos(tx.Outputs) - 1}
}

// Outputs reads outputs, each with the input that spends it.
func (v *View) Outputs(ctx context.Context, positions []schema.Pos) ([]schema.Output, error) {
	outputs, err := Get(ctx, v, schema.Outputs, positions)
	if err != nil {
		return nil, err
	}
	return outputs, v.settleSpends(ctx, outputs)
}

// settleSpends hides stored spends that were rolled back, and adds late ones.
func (v *View) settleSpends(ctx context.Context, outputs []schema.Output) error {
	late := []Layer{}
	for i := range v.Layers {
		if v.Layers[i].Late {
			late = append(late, v.Layers[i])
		}
	}
	var unspent []*schema.Output
	segment := &Segment{To: -1}
	for i := range outputs {
		o := &outputs[i]
		if height := o.Pos.Height(); height < segment.From || height > segment.To {
			segment = &v.Segments[v.segmentFrom(o.Pos)]
		}
		if o.SpentBy.Height() > segment.Horizon {
			o.SpentBy = 0
		}
		if o.SpentBy == 0 && len(late) > 0 {
			unspent = append(unspent, o)
		}
	}
	keys := Column(unspent, func(o **schema.Output) schema.Pos { return (*o).Pos })
	after := func(i int) Range { return Range{schema.BlockEnd(keys[i].Height()), schema.End} }
	return Find(ctx, v, schema.Spends, keys, Lookup{Layers: late, Within: after}, func(i int, e *schema.Entry) { unspent[i].SpentBy = e.Pos })
}

// Times gives the time of the block that holds each position.
func (v *View) Times(ctx context.Context, positions []schema.Pos) ([]int64, error) {
	blocks, err := Get(ctx, v, schema.Blocks, Column(positions, func(p *schema.Pos) schema.Pos { return schema.BlockStart(p.Height()) }))
	return Column(blocks, func(b *schema.Block) int64 { return b.Time }), err
}
