// Package explainer says why a model gave a score. Its sub-packages have the
// methods; this one joins them to the stored models and their rows.
package explainer

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/explainer/explain"
	"github.com/assay-btc/assay/services/trainer"
	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/registry"
	"github.com/assay-btc/assay/services/trainer/rows"
)

// Server implements the ExplainerService. The gateway answers through one of its own.
type Server struct {
	assayv1.UnimplementedExplainerServiceServer
	Models *trainer.Server
}

// Explain explains a row as it is now. It gives a stored explanation if that is what it would make.
func (s *Server) Explain(ctx context.Context, req *assayv1.ExplainRequest) (*assayv1.Explanation, error) {
	m, err := s.Models.Load(ctx, req.GetModel())
	if err != nil {
		return nil, err
	}
	source, err := s.Models.Rows(ctx, m, req.GetElliptic())
	if err != nil {
		return nil, err
	}
	return s.explain(ctx, m, source, req)
}

func (s *Server) explain(ctx context.Context, m registry.Loaded, source rows.Source, req *assayv1.ExplainRequest) (*assayv1.Explanation, error) {
	keys, err := source.Find(ctx, []string{req.GetId()})
	if err != nil {
		return nil, err
	}
	if keys[0] == rows.Missing {
		return nil, status.Errorf(codes.NotFound, "%.100q is not among the rows that model %s scores", req.GetId(), m.Entry)
	}
	ids, err := source.Names(ctx, keys)
	if err != nil {
		return nil, err
	}
	graph, pinned := source.(rows.Pinned)
	if pinned && req.GetSamples() == 0 && req.GetSeed() == 0 {
		models, err := s.Models.Registry(ctx)
		if err != nil {
			return nil, err
		}
		if why, err := models.Explanation(ctx, m.Entry, graph.Graph().Digest, ids[0]); why != nil || err != nil {
			return why, err
		}
	}
	why, err := explain.Row(ctx, m, source, keys[0], explain.Options{Samples: int(req.GetSamples()), Seed: req.GetSeed()})
	if err == nil && pinned {
		why.Height, why.Digest = new(graph.Graph().Height), new(graph.Graph().Digest)
	}
	return why, err
}

// ExplainModel explains a seeded sample of a model's test rows.
func (s *Server) ExplainModel(ctx context.Context, req *assayv1.ExplainModelRequest) (*assayv1.ModelExplanation, error) {
	m, err := s.Models.Load(ctx, req.GetModel())
	if err != nil {
		return nil, err
	}
	source, err := s.Models.Rows(ctx, m, req.GetElliptic())
	if err != nil {
		return nil, err
	}
	models, err := s.Models.Registry(ctx)
	if err != nil {
		return nil, err
	}
	tested, err := models.Tested(ctx, m.Entry)
	if err != nil {
		return nil, err
	}
	ids := tested.GetIds()
	dataset.Shuffle(rand.New(rand.NewPCG(1, 1)), ids)
	keys, err := source.Find(ctx, ids[:min(len(ids), explain.SummaryRows(m))])
	if err != nil {
		return nil, err
	}
	if keys = slices.DeleteFunc(keys, func(key uint64) bool { return key == rows.Missing }); len(keys) == 0 {
		return nil, fmt.Errorf("the rows that model %s was tested on are not here", m.Entry)
	}
	return explain.Summary(ctx, m, source, keys)
}
