package gateway

import (
	"context"
	"errors"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/words"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/grapher/entity"
)

const defaultNeighbours = 10

var (
	// A small entity's totals take a few milliseconds, and come unasked.
	cheapTotals = entity.Limit{Addresses: 50, Transactions: 50, Coins: 2000}
	askedTotals = entity.Limit{Addresses: 10_000_000, Transactions: 20_000_000}
)

func (e *entityQuery) addTotals(ctx context.Context) (err error) {
	var t *entity.Totals
	switch {
	case e.req.Totals == nil:
		if t, err = totalsWithin(ctx, e.entity, cheapTotals); errors.Is(err, entity.ErrTooLarge) {
			return nil
		}
	case e.req.GetTotals():
		t, err = e.wholeTotals(ctx)
	default:
		return nil
	}
	if err == nil {
		e.answer.Totals, err = e.nameTotals(ctx, t)
	}
	return err
}

func totalsWithin(ctx context.Context, e *entity.Entity, limit entity.Limit) (*entity.Totals, error) {
	h, err := e.History(ctx, limit)
	if err != nil {
		return nil, err
	}
	return h.Totals(ctx, assayv1.MaxNeighbours)
}

func (e *entityQuery) wholeTotals(ctx context.Context) (*entity.Totals, error) {
	t, err := e.grouping.totals.Get(ctx, *e.entity, func() (*entity.Totals, error) { return totalsWithin(ctx, e.entity, askedTotals) })
	if errors.Is(err, entity.ErrTooLarge) {
		return nil, status.Errorf(codes.OutOfRange, "totals take an entity of at most %s addresses and %s transactions",
			words.Count(int64(askedTotals.Addresses)), words.Count(int64(askedTotals.Transactions)))
	}
	return t, err
}

func (e *entityQuery) nameTotals(ctx context.Context, t *entity.Totals) (totals *assayv1.EntityTotals, err error) {
	totals = &assayv1.EntityTotals{ReceivedSat: t.Received, SentSat: t.Sent, BalanceSat: t.Balance(), Transactions: t.Transactions}
	if totals.FirstSeen, totals.LastSeen, err = e.sightings(ctx, t); err != nil {
		return nil, err
	}
	if totals.Payers, err = e.neighbours(ctx, t.Payers, t.Received); err != nil {
		return nil, err
	}
	totals.Payees, err = e.neighbours(ctx, t.Payees, t.Sent)
	return totals, err
}

func (q *query) sightings(ctx context.Context, t *entity.Totals) (first, last *assayv1.Sighting, err error) {
	txs := []schema.Pos{t.First, t.Last}
	txids, err := q.TxIDs(ctx, txs)
	if err != nil {
		return nil, nil, err
	}
	times, err := q.Times(ctx, txs)
	at := func(i int) *assayv1.Sighting {
		return &assayv1.Sighting{Txid: txids[i], Height: txs[i].Height(), Time: times[i]}
	}
	return at(0), at(1), err
}

func (e *entityQuery) neighbours(ctx context.Context, side entity.Side, total int64) (*assayv1.Neighbours, error) {
	top := side.Top[:min(len(side.Top), int(valueOr(e.req.Neighbours, defaultNeighbours)))]
	ids := graph.Column(top, func(n *entity.Neighbour) schema.Pos { return n.Entity })
	names, err := e.names(ctx, ids)
	if err != nil {
		return nil, err
	}
	sizes, err := e.grouping.Sizes(ctx, ids)
	all := &assayv1.Neighbours{Count: side.Count, UnattributedSat: total - side.Value}
	for i, n := range top {
		neighbour := &assayv1.Neighbour{Id: names[i], Size: sizes[i], ValueSat: n.Value, Transactions: n.Transactions}
		neighbour.Labels, neighbour.LabelCount, neighbour.LabelsConflict = e.borne[n.Entity].messages(maxNeighbourLabels)
		all.Top = append(all.Top, neighbour)
	}
	return all, err
}
