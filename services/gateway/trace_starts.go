package gateway

import (
	"context"
	"slices"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/detector/trace"
)

// setOut gives a trace its ground and its first coins, and sets the gate in its options.
func (q *query) setOut(ctx context.Context, req *assayv1.TraceRequest, stops trace.Settings, o *trace.Options) (g *trace.Ground, starts []trace.Coin, err error) {
	if g, err = q.ground(ctx, stops); err != nil {
		return nil, nil, err
	}
	if starts, err = q.starts(ctx, g, req.GetStart(), o.Period); err != nil {
		return nil, nil, err
	}
	o.Gate, err = q.via(ctx, req.GetVia())
	return g, starts, err
}

func (q *query) starts(ctx context.Context, g *trace.Ground, text string, period trace.Period) ([]trace.Coin, error) {
	d, isDeposit, err := parseDeposit(text)
	if err != nil {
		return nil, err
	}
	if !isDeposit {
		address, err := q.seenAddress(ctx, text)
		if err != nil {
			return nil, err
		}
		return received(ctx, g, []schema.Pos{address}, period)
	}
	outputs, err := q.outputsOf(ctx, []deposit{d})
	if err != nil {
		return nil, err
	}
	if outputs[0] == nil {
		return nil, q.notFound(strings.TrimSpace(text))
	}
	return graph.Column(outputs[0], trace.OutputCoin), nil
}

func (q *query) seenAddress(ctx context.Context, text string) (schema.Pos, error) {
	name, address, err := q.findAddress(ctx, text)
	if err == nil && address == 0 {
		err = q.notFound(name)
	}
	return address, err
}

// received gives the coins that some addresses received, or spent, within a period.
func received(ctx context.Context, g *trace.Ground, addresses []schema.Pos, period trace.Period) ([]trace.Coin, error) {
	lists, err := g.TxsOf(ctx, addresses, period)
	if err != nil {
		return nil, err
	}
	txs := slices.Concat(lists...)
	if len(txs) > maxStartTxs {
		return nil, status.Errorf(codes.FailedPrecondition, "a trace can start from %d transactions, and these are %d; narrow them with --since and --until", maxStartTxs, len(txs))
	}
	return g.Received(ctx, addresses, txs)
}

// via gives the gate that lets a trace through some transactions alone, or nil if none is named.
func (q *query) via(ctx context.Context, txids []string) (gate func(*schema.Transaction, []trace.Coin) trace.Reason, err error) {
	if len(txids) == 0 {
		return nil, nil
	}
	ids := make([]schema.Hash, len(txids))
	for i, txid := range txids {
		if ids[i], err = parseHash(txid, "a txid"); err != nil {
			return nil, err
		}
	}
	found, err := q.FindTxs(ctx, ids)
	if i := slices.Index(found, graph.None); i >= 0 && err == nil {
		return nil, q.notFound("transaction " + ids[i].String())
	}
	slices.Sort(found)
	return func(tx *schema.Transaction, _ []trace.Coin) trace.Reason {
		if _, named := slices.BinarySearch(found, tx.Pos); named {
			return 0
		}
		return trace.NotFollowed
	}, err
}
