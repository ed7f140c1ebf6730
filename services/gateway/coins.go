package gateway

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/services/detector/trace"
)

// deposit is a txid, and one of its outputs or -1 for all.
type deposit struct {
	txid schema.Hash
	vout int64
}

// parseDeposit is false for a text that is meant as an address.
func parseDeposit(text string) (d deposit, is bool, err error) {
	txid, vout, one := strings.Cut(strings.TrimSpace(text), ":")
	if len(txid) < 60 || strings.Trim(txid, "0123456789abcdefABCDEF") != "" {
		return d, false, nil
	}
	if d.txid, err = parseHash(txid, "a txid"); err != nil || !one {
		d.vout = -1
		return d, true, err
	}
	n, err := strconv.ParseUint(strings.TrimSpace(vout), 10, 32)
	if d.vout = int64(n); err != nil {
		return d, true, invalid(errors.New("an output is TXID:VOUT, with VOUT a number from 0"))
	}
	return d, true, nil
}

// outputsOf gives each deposit's outputs, or nil if the graph lacks them.
func (q *query) outputsOf(ctx context.Context, deposits []deposit) ([][]schema.Output, error) {
	found, err := q.FindTxs(ctx, graph.Column(deposits, func(d *deposit) schema.Hash { return d.txid }))
	if err != nil {
		return nil, err
	}
	txs, err := q.Transactions(ctx, slices.DeleteFunc(slices.Clone(found), func(p schema.Pos) bool { return p == graph.None }))
	outputs := make([][]schema.Output, len(deposits))
	for i := 0; i < len(deposits) && err == nil; i++ {
		if found[i] == graph.None {
			continue
		}
		if all, vout := txs[0].Out, deposits[i].vout; vout < 0 {
			outputs[i] = all
		} else if vout < int64(len(all)) {
			outputs[i] = all[vout : vout+1]
		}
		txs = txs[1:]
	}
	return outputs, err
}

// coinName is how people know a coin.
type coinName struct {
	txid    string
	vout    uint32
	address *string
}

func (q *query) nameCoins(ctx context.Context, coins []trace.Coin) ([]coinName, error) {
	keys, err := q.Keys(ctx, graph.Column(coins, func(c *trace.Coin) schema.Pos { return c.Address }))
	if err != nil {
		return nil, err
	}
	var outputs, earlier []schema.Pos
	for _, c := range coins {
		if c.Output != 0 {
			outputs = append(outputs, c.Output)
		} else {
			earlier = append(earlier, c.Input)
		}
	}
	within, err := q.Outpoints(ctx, outputs)
	if err != nil {
		return nil, err
	}
	before, err := graph.Get(ctx, q.View, schema.Outpoints, earlier)
	names := make([]coinName, len(coins))
	for i, c := range coins {
		from := &within
		if c.Output == 0 {
			from = &before
		}
		names[i], *from = coinName{(*from)[0].ID.String(), uint32((*from)[0].Index), q.address(keys[i])}, (*from)[1:]
	}
	return names, err
}
