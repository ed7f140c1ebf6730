package gateway

import (
	"context"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer"
	"github.com/assay-btc/assay/services/trainer/study"
)

func (s *Server) studies(ctx context.Context) (*study.Store, error) {
	return s.studyStore.Get(ctx, struct{}{}, func() (*study.Store, error) { return study.Open(ctx, s.Catalog) })
}

func (s *Server) findStudy(ctx context.Context, id string) (*study.Store, *assayv1.Study, error) {
	store, err := s.studies(ctx)
	if err != nil {
		return nil, nil, err
	}
	found, err := store.Get(ctx, id)
	return store, found, err
}

// SubmitStudy implements the RPC.
func (s *Server) SubmitStudy(ctx context.Context, req *assayv1.StudyRequest) (_ *assayv1.Job, err error) {
	if _, _, err := trainer.PlanStudy(req); err != nil {
		return nil, invalid(err)
	}
	if req.File, err = s.Paths.source(ctx, req.GetFile()); err != nil {
		return nil, err
	}
	return s.submit(ctx, &assayv1.Job{Request: &assayv1.Job_Study{Study: req}})
}

// ListStudies implements the RPC.
func (s *Server) ListStudies(ctx context.Context, _ *assayv1.ListStudiesRequest) (*assayv1.ListStudiesResponse, error) {
	store, err := s.studies(ctx)
	if err != nil {
		return nil, err
	}
	all, err := store.All(ctx)
	for _, one := range all {
		one.Result, one.Request.Starts = nil, nil
	}
	return &assayv1.ListStudiesResponse{Studies: all}, err
}

// GetStudy implements the RPC.
func (s *Server) GetStudy(ctx context.Context, req *assayv1.StudyName) (*assayv1.Study, error) {
	_, found, err := s.findStudy(ctx, req.GetId())
	return found, err
}

// GetStudyFile implements the RPC.
func (s *Server) GetStudyFile(ctx context.Context, req *assayv1.StudyFileRequest) (*assayv1.FilePiece, error) {
	store, found, err := s.findStudy(ctx, req.GetId())
	if err != nil {
		return nil, err
	}
	if req.GetRun() != "" && req.GetRun() != found.GetRun() {
		return nil, status.Error(codes.FailedPrecondition, "the study has been run again meanwhile; ask for it again")
	}
	data, err := store.Piece(ctx, found, req.GetName(), req.GetPiece())
	return &assayv1.FilePiece{Data: data}, err
}

// RemoveStudy implements the RPC.
func (s *Server) RemoveStudy(ctx context.Context, req *assayv1.StudyName) (*assayv1.Study, error) {
	store, found, err := s.findStudy(ctx, req.GetId())
	if err != nil {
		return nil, err
	}
	return found, store.Remove(ctx, found)
}
