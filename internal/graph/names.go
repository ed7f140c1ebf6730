package graph

import (
	"bytes"
	"context"

	"github.com/assay-btc/assay/internal/schema"
)

// None stands for a block or transaction that the graph does not have.
const None = schema.End

// resolve finds candidates by prefix and lets the full value decide. Of
// several matches it takes the latest.
func resolve[T any](ctx context.Context, v *View, index schema.Run[schema.Entry], t schema.Table[T],
	hashes []uint64, missing schema.Pos, same func(item int, row *T, blob []byte) bool,
) ([]schema.Pos, error) {
	found := make([]schema.Pos, len(hashes))
	for i, hash := range hashes {
		found[i], hashes[i] = missing, schema.Prefix(hash)
	}
	var candidates []Range
	var items []int
	err := Find(ctx, v, index, hashes, Lookup{}, func(item int, e *schema.Entry) {
		candidates, items = append(candidates, Range{e.Pos, e.Pos}), append(items, item)
	})
	if err != nil {
		return nil, err
	}
	return found, Scan(ctx, v, t, candidates, func(c int, row *T, blob []byte) {
		if same(items[c], row, blob) { // rows come in order of position
			found[items[c]] = candidates[c].From
		}
	})
}

// FindTxs gives the position of each txid, or None. Of two transactions with
// one txid it gives the later, which alone can be spent.
func (v *View) FindTxs(ctx context.Context, ids []schema.Hash) ([]schema.Pos, error) {
	return resolve(ctx, v, schema.TxIndex, schema.Details, Column(ids, v.Seed.OfHash), None,
		func(i int, d *schema.Detail, _ []byte) bool { return d.ID == ids[i] })
}

// FindBlocks gives the position of each block hash, or None.
func (v *View) FindBlocks(ctx context.Context, hashes []schema.Hash) ([]schema.Pos, error) {
	return resolve(ctx, v, schema.BlockIndex, schema.Blocks, Column(hashes, v.Seed.OfHash), None,
		func(i int, b *schema.Block, _ []byte) bool { return b.Hash == hashes[i] })
}

// FindAddresses gives the address with each key, or 0.
func (v *View) FindAddresses(ctx context.Context, keys [][]byte) ([]schema.Pos, error) {
	hashes := Column(keys, func(key *[]byte) uint64 { return v.Seed.OfKey(*key) })
	return resolve(ctx, v, schema.ScriptIndex, schema.Scripts, hashes, 0,
		func(i int, _ *schema.Item, key []byte) bool { return bytes.Equal(key, keys[i]) })
}

// Keys gives the key of each address, and nil for address 0.
func (v *View) Keys(ctx context.Context, addresses []schema.Pos) ([][]byte, error) {
	keys := make([][]byte, len(addresses))
	return keys, Scan(ctx, v, schema.Scripts, Points(addresses), func(i int, _ *schema.Item, key []byte) { keys[i] = key })
}

// TxIDs gives the txid at each position.
func (v *View) TxIDs(ctx context.Context, txs []schema.Pos) ([]string, error) {
	details, err := Get(ctx, v, schema.Details, txs)
	return Column(details, func(d *schema.Detail) string { return d.ID.String() }), err
}

// Outpoints gives the txid and index of each output.
func (v *View) Outpoints(ctx context.Context, outputs []schema.Pos) ([]schema.Outpoint, error) {
	rows, err := Get(ctx, v, schema.Outputs, outputs)
	if err != nil {
		return nil, err
	}
	parents := Column(rows, func(o *schema.Output) schema.Pos { return o.Tx })
	txs, err := Get(ctx, v, schema.Txs, parents)
	if err != nil {
		return nil, err
	}
	details, err := Get(ctx, v, schema.Details, parents)
	outpoints := make([]schema.Outpoint, len(outputs))
	for i, output := range outputs {
		outpoints[i] = schema.Outpoint{Pos: output, Index: uint64(output - txs[i].FirstOutput), ID: details[i].ID}
	}
	return outpoints, err
}
