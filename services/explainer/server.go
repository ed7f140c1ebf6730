// Package explainer says why a model gave a score. Its sub-packages have the
// methods; this one joins them to the stored models and their rows.
package explainer

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/explainer/explain"
	"github.com/assay-btc/assay/services/trainer"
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
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(ids), func(a, b int) { ids[a], ids[b] = ids[b], ids[a] })
	keys, err := source.Find(ctx, ids[:min(len(ids), explain.SummaryRows(m))])
	if err != nil {
		return nil, err
	}
	if keys = slices.DeleteFunc(keys, func(key uint64) bool { return key == rows.Missing }); len(keys) == 0 {
		return nil, fmt.Errorf("the rows that model %s was tested on are not here", m.Entry)
	}
	return explain.Summary(ctx, m, source, keys)
}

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
