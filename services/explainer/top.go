package explainer

import (
	"context"
	"errors"
	"fmt"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer"
	"github.com/assay-btc/assay/services/trainer/registry"
	"github.com/assay-btc/assay/services/trainer/rows"
)

// Unexplained implements the RPC.
func (s *Server) Unexplained(ctx context.Context, req *assayv1.ExplainTopRequest) (*assayv1.ExplainPlan, error) {
	plan := new(assayv1.ExplainPlan)
	e, err := s.EachTop(ctx, req.GetModel(), 0, func(rank int, id string, why *assayv1.Explanation) bool {
		if why == nil {
			plan.Ids = append(plan.Ids, id)
		} else {
			plan.Stored++
		}
		return rank+1 < int(req.GetTop())
	})
	plan.Height, plan.Digest = e.Scoring.GetHeight(), e.Scoring.GetDigest()
	return plan, trainer.Final(err)
}

// EachTop hands use a model's top scores from a rank on, each with its stored
// explanation or nil, until it returns false.
func (s *Server) EachTop(ctx context.Context, model string, from int, use func(rank int, id string, why *assayv1.Explanation) bool) (e registry.Entry, err error) {
	models, err := s.Models.Registry(ctx)
	if err != nil {
		return e, err
	}
	if e, err = models.FindScoring(ctx, model); err != nil {
		return e, err
	}
	top, err := models.Top(ctx, e)
	for rank, more := max(from, 0), true; rank < len(top.GetIds()) && more && err == nil; rank++ {
		var why *assayv1.Explanation
		if why, err = models.Explanation(ctx, e, e.Scoring.GetDigest(), top.GetIds()[rank]); err == nil {
			more = use(rank, top.GetIds()[rank], why)
		}
	}
	return e, err
}

// Store implements the RPC.
func (s *Server) Store(ctx context.Context, task *assayv1.ExplainTask) (*assayv1.Explained, error) {
	err := s.store(ctx, task)
	if errors.Is(err, rows.ErrMoved) {
		err = fmt.Errorf("the graph has changed since it was scored; run `assay predict --model %s --findings`", task.GetModel())
	}
	return &assayv1.Explained{}, trainer.Final(err)
}

func (s *Server) store(ctx context.Context, task *assayv1.ExplainTask) error {
	m, err := s.Models.Load(ctx, task.GetModel())
	if err != nil {
		return err
	}
	source, err := s.Models.RowsAt(ctx, m, rows.Stamp{Height: task.GetHeight(), Digest: task.GetDigest()})
	if err != nil {
		return err
	}
	why, err := s.explain(ctx, m, source, &assayv1.ExplainRequest{Id: task.GetId()})
	if err != nil || why.GetStored() {
		return err
	}
	models, err := s.Models.Registry(ctx)
	if err != nil {
		return err
	}
	return models.PutExplanation(ctx, m.Entry, why)
}
