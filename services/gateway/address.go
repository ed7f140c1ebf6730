package gateway

import (
	"context"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

const defaultHistory = 25

// GetAddress implements the RPC.
func (s *Server) GetAddress(ctx context.Context, req *assayv1.GetAddressRequest) (*assayv1.Address, error) {
	return read(ctx, s, func(q *query) (*assayv1.Address, error) {
		name, at, err := q.findAddress(ctx, req.GetAddress())
		if err != nil {
			return nil, err
		}
		answer := &assayv1.Address{Address: name, Seen: at != 0, PartialHistory: q.Partial(), LeadsChecked: true}
		if at == 0 {
			return answer, q.addLabels(ctx, answer, 0)
		}
		totals, err := q.Totals(ctx, []schema.Pos{at})
		if err != nil {
			return nil, err
		}
		t := &totals[0]
		answer.ReceivedSat, answer.SentSat, answer.BalanceSat, answer.Transactions = t.Received, t.Sent, t.Balance(), t.Count
		entity, err := q.Entities(ctx, []schema.Pos{at})
		if err != nil {
			return nil, err
		}
		names, err := q.names(ctx, entity)
		if err != nil {
			return nil, err
		}
		sizes, err := q.Sizes(ctx, entity, 1)
		if err != nil {
			return nil, err
		}
		answer.Entity, answer.EntitySize = &names[0], sizes[0]
		if err := q.addLabels(ctx, answer, entity[0]); err != nil {
			return nil, err
		}
		if answer.Leads, answer.LeadsChecked, err = q.leads(ctx, q.groupings.plain, entity[0], sizes[0]); err != nil {
			return nil, err
		}
		return answer, q.addHistory(ctx, answer, at, req)
	})
}

func (q *query) addHistory(ctx context.Context, answer *assayv1.Address, address schema.Pos, req *assayv1.GetAddressRequest) error {
	limit := defaultHistory
	if req.Limit != nil {
		limit = int(req.GetLimit())
	}
	newest, err := parsePage(req.GetPage(), schema.End)
	if err != nil || limit == 0 {
		return err
	}
	flows, err := q.History(ctx, address, graph.Range{To: newest}, limit+1)
	if err != nil {
		return err
	}
	if len(flows) > limit {
		flows, answer.NextPage = flows[:limit], pageOf(flows[limit].Tx)
	}
	txs := graph.Column(flows, func(f *graph.Flow) schema.Pos { return f.Tx })
	txids, err := q.TxIDs(ctx, txs)
	if err != nil {
		return err
	}
	times, err := q.Times(ctx, txs)
	for i, f := range flows {
		answer.History = append(answer.History, &assayv1.Movement{Txid: txids[i], Height: f.Tx.Height(), Time: times[i], ReceivedSat: f.Received, SentSat: f.Sent})
	}
	return err
}
