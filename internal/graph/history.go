package graph

import (
	"context"
	"slices"

	"github.com/assay-btc/assay/internal/schema"
)

// Flow is what one transaction moved to and from one address.
type Flow struct {
	Address, Tx schema.Pos
	schema.Amounts
}

// Totals sums each address's history. A busy address costs no more than a few
// dozen transactions a layer, since its layers store running totals.
func (v *View) Totals(ctx context.Context, addresses []schema.Pos) ([]schema.Total, error) {
	totals := make([]schema.Total, len(addresses))
	flows, items, err := v.firstFlows(ctx, addresses)
	if err != nil {
		return nil, err
	}
	for n := range v.Layers {
		layer, from := v.Layers[n:n+1], slices.Clone(addresses)
		for i := range from {
			from[i] = schema.BlockStart(from[i].Height())
		}
		rest := func(i int) Range { return Range{from[i], schema.End} }
		err := Find(ctx, v, schema.Totals, addresses, Lookup{Layers: layer, Within: rest, Limit: 1, Last: true}, func(i int, t *schema.Total) {
			totals[i].Count += t.Count
			totals[i].Add(t.Amounts)
			from[i] = t.Tx + 1
		})
		if err == nil {
			err = Find(ctx, v, schema.History, addresses, Lookup{Layers: layer, Within: rest}, func(i int, e *schema.Entry) {
				flows, items = append(flows, Flow{Address: addresses[i], Tx: e.Pos}), append(items, i)
			})
		}
		if err != nil {
			return nil, err
		}
	}
	if err := v.measure(ctx, flows); err != nil {
		return nil, err
	}
	for f, i := range items {
		totals[i].Count++
		totals[i].Add(flows[f].Amounts)
	}
	return totals, nil
}

// Touching lists the transactions of each address within a range, oldest first.
// With a limit it gives the newest that many.
func (v *View) Touching(ctx context.Context, addresses []schema.Pos, within Range, limit int) ([][]schema.Pos, error) {
	txs := make([][]schema.Pos, len(addresses))
	flows, items, err := v.firstFlows(ctx, addresses)
	if err != nil {
		return nil, err
	}
	for f, i := range items {
		if tx := flows[f].Tx; within.From <= tx && tx <= within.To {
			txs[i] = append(txs[i], tx)
		}
	}
	lookup := Lookup{Within: func(int) Range { return within }, Limit: limit, Last: true}
	err = Find(ctx, v, schema.History, addresses, lookup, func(i int, e *schema.Entry) { txs[i] = append(txs[i], e.Pos) })
	for i := range txs {
		slices.Sort(txs[i])
		if limit > 0 {
			txs[i] = txs[i][max(0, len(txs[i])-limit):]
		}
	}
	return txs, err
}

// History gives up to limit of an address's transactions within a range, newest first.
func (v *View) History(ctx context.Context, address schema.Pos, within Range, limit int) ([]Flow, error) {
	txs, err := v.Touching(ctx, []schema.Pos{address}, within, limit)
	if err != nil {
		return nil, err
	}
	flows := Column(txs[0], func(tx *schema.Pos) Flow { return Flow{Address: address, Tx: *tx} })
	slices.Reverse(flows)
	return flows, v.measure(ctx, flows)
}

// firstFlows finds the transactions that the History run leaves out, and the
// item that each belongs to. Address 0 has none.
func (v *View) firstFlows(ctx context.Context, addresses []schema.Pos) (flows []Flow, items []int, err error) {
	var outputs, inputs []schema.Pos
	var outputItems, inputItems []int
	for i, a := range addresses {
		if a.IsOutput() {
			outputs, outputItems = append(outputs, a), append(outputItems, i)
		} else if a != 0 {
			inputs, inputItems = append(inputs, a), append(inputItems, i)
		}
	}
	received, err := v.Outputs(ctx, outputs)
	if err != nil {
		return nil, nil, err
	}
	for o, i := range outputItems {
		flows = append(flows, Flow{Address: addresses[i], Tx: received[o].Tx})
		if received[o].SpentBy != 0 {
			inputs, inputItems = append(inputs, received[o].SpentBy), append(inputItems, i)
		}
	}
	sent, err := Get(ctx, v, schema.Inputs, inputs)
	for in, i := range inputItems {
		flows = append(flows, Flow{Address: addresses[i], Tx: sent[in].Tx})
	}
	return flows, append(outputItems, inputItems...), err
}

// measure fills in the amounts, reading each transaction once.
func (v *View) measure(ctx context.Context, flows []Flow) error {
	type pair struct{ address, tx schema.Pos }
	amounts := make(map[pair]*schema.Amounts, len(flows))
	for i := range flows {
		amounts[pair{flows[i].Address, flows[i].Tx}] = &flows[i].Amounts
	}
	positions := Column(flows, func(f *Flow) schema.Pos { return f.Tx })
	slices.Sort(positions)
	txs, err := Get(ctx, v, schema.Txs, slices.Compact(positions))
	if err != nil {
		return err
	}
	err = Scan(ctx, v, schema.Inputs, Column(txs, InputsOf), func(_ int, in *schema.Input, _ []byte) {
		if a := amounts[pair{in.Address, in.Tx}]; a != nil {
			a.Add(in.Amounts())
		}
	})
	if err != nil {
		return err
	}
	err = Scan(ctx, v, schema.Outputs, Column(txs, OutputsOf), func(_ int, out *schema.Output, _ []byte) {
		if a := amounts[pair{out.Address, out.Tx}]; a != nil {
			a.Received += out.Value
		}
	})
	for i := range flows { // an address may have been asked for twice
		flows[i].Amounts = *amounts[pair{flows[i].Address, flows[i].Tx}]
	}
	return err
}
