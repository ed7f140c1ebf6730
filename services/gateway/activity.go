package gateway

import (
	"context"
	"errors"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/grapher/entity"
)

// recentActivity is what can be read while a page loads.
var recentActivity = entity.Limit{Addresses: 2000, Transactions: 4000, Coins: 40_000}

// GetActivity implements the RPC.
func (s *Server) GetActivity(ctx context.Context, req *assayv1.GetActivityRequest) (*assayv1.Activity, error) {
	return read(ctx, s, func(q *query) (answer *assayv1.Activity, err error) {
		_, at, err := q.findAddress(ctx, req.GetAddress())
		if answer = (&assayv1.Activity{Complete: true}); err != nil || at == 0 {
			return answer, err
		}
		e := &entityQuery{query: q, req: new(assayv1.GetEntityRequest), grouping: q.groupings.plain}
		if e.entity = e.grouping.Alone(at); req.GetEntity() {
			if e.entity, err = e.grouping.Of(ctx, at); err != nil {
				return nil, err
			}
		}
		var t *entity.Totals
		if req.GetAll() {
			t, err = e.wholeTotals(ctx)
		} else if t, answer.Complete, err = recentTotals(ctx, e.entity); errors.Is(err, entity.ErrTooLarge) {
			return answer, nil
		}
		if err != nil {
			return nil, err
		}
		if e.borne, err = q.labelsByEntity(ctx, e.grouping); err != nil {
			return nil, err
		}
		if answer.Totals, err = e.nameTotals(ctx, t); err != nil {
			return nil, err
		}
		balances := t.Balances
		if !answer.Complete {
			if balances, err = e.storedBalances(ctx, at); err != nil {
				return nil, err
			}
		}
		times, err := q.Times(ctx, graph.Column(balances, func(b *graph.Balance) schema.Pos { return b.Tx }))
		for i, b := range balances {
			answer.Balances = append(answer.Balances, &assayv1.BalancePoint{Height: b.Tx.Height(), Time: times[i], BalanceSat: b.Sat})
		}
		return answer, err
	})
}

func recentTotals(ctx context.Context, e *entity.Entity) (t *entity.Totals, complete bool, err error) {
	h, complete, err := e.Recent(ctx, recentActivity)
	if err == nil {
		t, err = h.Totals(ctx, defaultNeighbours)
	}
	return t, complete, err
}

// storedBalances is empty unless the subject is one address, since only addresses have running totals.
func (e *entityQuery) storedBalances(ctx context.Context, address schema.Pos) ([]graph.Balance, error) {
	if e.entity.ID != schema.End {
		if members, err := e.entity.Members(ctx, e.entity.ID, 2); err != nil || len(members) > 1 {
			return nil, err
		}
	}
	return e.Balances(ctx, address)
}
