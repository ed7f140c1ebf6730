package gateway

import (
	"context"
	"math"

	"github.com/assay-btc/assay/internal/schema"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer"
	"github.com/assay-btc/assay/services/trainer/experiment"
	"github.com/assay-btc/assay/services/trainer/registry"
)

// SubmitTraining implements the RPC.
func (s *Server) SubmitTraining(ctx context.Context, req *assayv1.TrainRequest) (*assayv1.Job, error) {
	if err := experiment.Check(req); err != nil {
		return nil, invalid(err)
	}
	if err := s.Paths.files(ctx, req.GetElliptic()); err != nil {
		return nil, err
	}
	return s.submit(ctx, &assayv1.Job{Request: &assayv1.Job_Train{Train: req}})
}

// SubmitScoring implements the RPC.
func (s *Server) SubmitScoring(ctx context.Context, req *assayv1.ScoreRequest) (*assayv1.Job, error) {
	e, err := withModels(ctx, s, func(models *registry.Registry) (registry.Entry, error) { return models.Find(ctx, req.GetModel()) })
	if err != nil {
		return nil, err
	}
	return s.submit(ctx, &assayv1.Job{Request: &assayv1.Job_Score{Score: &assayv1.ScoreRequest{Model: e.String()}}})
}

// Predict implements the RPC.
func (s *Server) Predict(ctx context.Context, req *assayv1.PredictRequest) (*assayv1.PredictResponse, error) {
	if err := s.Paths.files(ctx, req.GetElliptic()); err != nil {
		return nil, err
	}
	answer, err := s.trainer().Predict(ctx, req)
	return answer, trainer.Final(err)
}

// scores lists a model's top scores, highest first.
func scores(model string) lister {
	return func(q *query, ctx context.Context, from schema.Pos, limit int) (findings []*assayv1.Finding, next schema.Pos, err error) {
		var e registry.Entry
		top, err := withModels(ctx, q.server, func(models *registry.Registry) (_ *assayv1.Scores, err error) {
			if e, err = models.FindScoring(ctx, model); err != nil {
				return nil, err
			}
			return models.Top(ctx, e)
		})
		if err != nil {
			return nil, 0, err
		}
		return q.ranked(ctx, top.GetIds(), from, limit, func(rank int) *assayv1.Finding {
			score := float64(top.GetProbabilities()[rank])
			return &assayv1.Finding{
				Kind: "score", Rule: e.Name, Confidence: int32(math.Round(100 * score)),
				Evidence: &assayv1.Evidence{RuleVersion: e.Version, Detail: &assayv1.Evidence_Score{Score: &assayv1.ScoreEvidence{
					Model: e.String(), Score: score, Height: e.Scoring.GetHeight(), Digest: e.Scoring.GetDigest(),
				}}},
			}
		})
	}
}
