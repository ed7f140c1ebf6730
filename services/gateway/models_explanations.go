package gateway

import (
	"context"
	"fmt"

	"google.golang.org/protobuf/proto"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/explainer"
	"github.com/assay-btc/assay/services/trainer"
	"github.com/assay-btc/assay/services/trainer/registry"
)

func (s *Server) explainer() *explainer.Server { return &explainer.Server{Models: s.trainer()} }

// Explain implements the RPC.
func (s *Server) Explain(ctx context.Context, req *assayv1.ExplainRequest) (*assayv1.Explanation, error) {
	if err := s.Paths.files(ctx, req.GetElliptic()); err != nil {
		return nil, err
	}
	why, err := s.explainer().Explain(ctx, req)
	return why, trainer.Final(err)
}

// ExplainModel implements the RPC.
func (s *Server) ExplainModel(ctx context.Context, req *assayv1.ExplainModelRequest) (*assayv1.ModelExplanation, error) {
	if err := s.Paths.files(ctx, req.GetElliptic()); err != nil {
		return nil, err
	}
	summarise := func() (*assayv1.ModelExplanation, error) {
		summary, err := s.explainer().ExplainModel(ctx, req)
		return summary, trainer.Final(err)
	}
	m, noModel := s.GetModel(ctx, &assayv1.ModelRequest{Model: req.GetModel()})
	state, noState := s.Catalog.State(ctx)
	if req.GetElliptic() != nil || noModel != nil || noState != nil { // files can change unseen
		return summarise()
	}
	return s.summary.Get(ctx, fmt.Sprint(m.GetName(), m.GetVersion(), m.GetWeightsSha256(), state.Graph), summarise)
}

// SubmitExplaining implements the RPC.
func (s *Server) SubmitExplaining(ctx context.Context, req *assayv1.ExplainTopRequest) (*assayv1.Job, error) {
	e, err := withModels(ctx, s, func(models *registry.Registry) (registry.Entry, error) {
		return models.FindScoring(ctx, req.GetModel())
	})
	if err != nil {
		return nil, err
	}
	return s.submit(ctx, &assayv1.Job{Request: &assayv1.Job_Explain{Explain: &assayv1.ExplainTopRequest{Model: e.String(), Top: req.GetTop()}}})
}

// explanationsPage is the bytes after which a page ends.
const explanationsPage = 1 << 20

// ListExplanations implements the RPC.
func (s *Server) ListExplanations(ctx context.Context, req *assayv1.ListExplanationsRequest) (*assayv1.ListExplanationsResponse, error) {
	page, size := new(assayv1.ListExplanationsResponse), 0
	_, err := s.explainer().EachTop(ctx, req.GetModel(), int(req.GetRank()), func(rank int, _ string, why *assayv1.Explanation) bool {
		if why != nil {
			page.Explanations, size = append(page.Explanations, why), size+proto.Size(why)
		}
		if size > explanationsPage {
			page.NextRank = new(int32(rank + 1))
		}
		return page.NextRank == nil
	})
	return page, trainer.Final(err)
}
