package gateway

import (
	"context"
	"errors"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/grapher/entity"
)

// addPath takes 0 for an address that was never seen, and so is with no other.
func (e *entityQuery) addPath(ctx context.Context, from, to schema.Pos) error {
	if e.req.GetWhy() == "" {
		return nil
	}
	if e.answer.Together = new(false); to == 0 {
		return nil
	}
	other, err := e.grouping.Entities(ctx, []schema.Pos{to})
	if err != nil {
		return err
	}
	names, err := e.names(ctx, other)
	if err != nil {
		return err
	}
	if e.answer.OtherId = &names[0]; from == 0 || other[0] != e.entity.ID {
		return nil
	}
	steps, err := e.entity.Why(ctx, from, to)
	if errors.Is(err, entity.ErrLongPath) {
		return status.Error(codes.OutOfRange, err.Error())
	} else if err != nil {
		return err
	}
	e.answer.Together = new(true)
	e.answer.Path, err = e.joinSteps(ctx, steps)
	return err
}

func (q *query) joinSteps(ctx context.Context, steps []entity.Step) ([]*assayv1.JoinStep, error) {
	txids, err := q.TxIDs(ctx, graph.Column(steps, func(s *entity.Step) schema.Pos { return s.Tx }))
	if err != nil {
		return nil, err
	}
	var ends []schema.Pos
	for _, s := range steps {
		ends = append(ends, s.From, s.To)
	}
	names, err := q.names(ctx, ends)
	if err != nil {
		return nil, err
	}
	messages := make([]*assayv1.JoinStep, len(steps))
	for i, s := range steps {
		messages[i] = &assayv1.JoinStep{Txid: txids[i], Rule: s.Rule, Height: s.Tx.Height(), From: names[2*i], To: names[2*i+1]}
	}
	return messages, nil
}
