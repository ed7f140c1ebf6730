package gateway

import (
	"context"
	"encoding/hex"

	"github.com/assay-btc/assay/internal/block"
	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/detector/shape"
	"github.com/assay-btc/assay/services/detector/shape/stored"
)

// GetTransaction implements the RPC.
func (s *Server) GetTransaction(ctx context.Context, req *assayv1.GetTransactionRequest) (*assayv1.Transaction, error) {
	return read(ctx, s, func(q *query) (*assayv1.Transaction, error) {
		at, err := q.findTx(ctx, req.GetTxid())
		if err != nil {
			return nil, err
		}
		return q.transaction(ctx, at, req.GetAddressLabels())
	})
}

func (q *query) transaction(ctx context.Context, at schema.Pos, addressLabels bool) (*assayv1.Transaction, error) {
	one := []schema.Pos{at}
	txs, err := q.Transactions(ctx, one)
	if err != nil {
		return nil, err
	}
	details, err := graph.Get(ctx, q.View, schema.Details, one)
	if err != nil {
		return nil, err
	}
	times, err := q.Times(ctx, one)
	if err != nil {
		return nil, err
	}
	tx, d := &txs[0], &details[0]
	answer := &assayv1.Transaction{
		Txid: d.ID.String(), Height: at.Height(), Time: times[0], Coinbase: len(tx.In) == 0,
		Version: uint32(d.Version), LockTime: uint32(d.LockTime), Size: int64(d.Size), Weight: int64(d.Weight),
	}
	if fee, known := tx.Fee(); known {
		answer.FeeSat = &fee
	}
	if answer.Inputs, err = q.inputs(ctx, tx); err != nil {
		return nil, err
	}
	if answer.Outputs, err = q.outputs(ctx, tx); err != nil {
		return nil, err
	}
	if answer.Labels, err = q.txLabels(ctx, d.ID); err != nil {
		return nil, err
	}
	if addressLabels {
		if answer.AddressLabels, err = q.addressLabels(ctx, tx); err != nil {
			return nil, err
		}
	}
	if answer.ChainFeatures, err = q.chainFeatures(ctx, txs); err != nil {
		return nil, err
	}
	verdict, err := stored.New(q.View, shape.Defaults(), q.settings.CoinJoin).Verdict(ctx, tx, answer.Time)
	if answer.Shape, answer.MultiParty = verdict.Shape.String(), verdict.MultiParty(); verdict.Shape == shape.CoinJoin {
		answer.Coinjoin = new(verdict.CoinJoin.Family.String())
	}
	return answer, err
}

func (q *query) inputs(ctx context.Context, tx *schema.Transaction) ([]*assayv1.Input, error) {
	keys, err := q.Keys(ctx, graph.Column(tx.In, func(in *schema.Input) schema.Pos { return in.Address }))
	if err != nil {
		return nil, err
	}
	inputs := make([]*assayv1.Input, len(tx.In))
	var linked []*assayv1.Input
	var prevs []schema.Pos
	for i := range tx.In {
		in := &tx.In[i]
		if inputs[i] = new(assayv1.Input); in.Known() {
			inputs[i] = &assayv1.Input{Address: q.address(keys[i]), Type: new(in.Type().String()), ValueSat: &in.Value}
		}
		if in.Prev != 0 {
			linked, prevs = append(linked, inputs[i]), append(prevs, in.Prev)
		}
	}
	outpoints, err := q.Outpoints(ctx, prevs)
	if err != nil {
		return nil, err
	}
	for i, o := range outpoints {
		linked[i].Txid, linked[i].Vout = o.ID.String(), uint32(o.Index)
	}
	all := []graph.Range{graph.InputsOf(&tx.Tx)}
	err = graph.Scan(ctx, q.View, schema.Outpoints, all, func(_ int, o *schema.Outpoint, _ []byte) {
		in := inputs[o.Pos-tx.FirstInput]
		in.Txid, in.Vout = o.ID.String(), uint32(o.Index)
	})
	if err != nil {
		return nil, err
	}
	return inputs, graph.Scan(ctx, q.View, schema.Signings, all, func(_ int, s *schema.Signing, _ []byte) {
		in := inputs[s.Pos-tx.FirstInput]
		in.Sequence, in.Sighash = s.Sequence.Number(), block.Sighash(s.Sighash).Strings()
	})
}

func (q *query) outputs(ctx context.Context, tx *schema.Transaction) ([]*assayv1.Output, error) {
	keys, err := q.Keys(ctx, graph.Column(tx.Out, func(out *schema.Output) schema.Pos { return out.Address }))
	if err != nil {
		return nil, err
	}
	outputs := make([]*assayv1.Output, len(tx.Out))
	var spent []*assayv1.Output
	var spenders []schema.Pos
	for i := range tx.Out {
		out := &tx.Out[i]
		outputs[i] = &assayv1.Output{Address: q.address(keys[i]), Type: out.Type().String(), ValueSat: out.Value}
		if outputs[i].Address == nil && len(keys[i]) > 0 {
			outputs[i].Script = new(hex.EncodeToString(keys[i][1:]))
		}
		if out.SpentBy != 0 {
			spent, spenders = append(spent, outputs[i]), append(spenders, out.SpentBy)
		}
	}
	inputs, err := graph.Get(ctx, q.View, schema.Inputs, spenders)
	if err != nil {
		return nil, err
	}
	txids, err := q.TxIDs(ctx, graph.Column(inputs, func(in *schema.Input) schema.Pos { return in.Tx }))
	if err != nil {
		return nil, err
	}
	for i := range txids {
		spent[i].SpentBy = &txids[i]
	}
	return outputs, graph.Scan(ctx, q.View, schema.Payloads, []graph.Range{graph.OutputsOf(&tx.Tx)}, func(_ int, p *schema.Item, pkScript []byte) {
		outputs[p.Pos-tx.FirstOutput].Script = new(hex.EncodeToString(pkScript))
	})
}
