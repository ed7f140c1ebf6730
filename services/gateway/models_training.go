package gateway

import (
	"context"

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
