package gateway

import (
	"context"
	"errors"
	"slices"

	"github.com/assay-btc/assay/internal/catalog"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer"
	"github.com/assay-btc/assay/services/trainer/experiment"
	"github.com/assay-btc/assay/services/trainer/registry"
)

// withModels answers from the stored models, which need no graph.
func withModels[T any](ctx context.Context, s *Server, answer func(*registry.Registry) (T, error)) (result T, err error) {
	models, err := s.trainer().Registry(ctx)
	if err == nil {
		result, err = answer(models)
	}
	if errors.Is(err, catalog.ErrGone) { // it was removed or scored again meanwhile
		result, err = answer(models)
	}
	return result, trainer.Final(err)
}

func (s *Server) trainer() *trainer.Server {
	s.models.CompareAndSwap(nil, &trainer.Server{Catalog: s.Catalog, Shards: s.Shards.Set})
	return s.models.Load()
}

// ListModels implements the RPC.
func (s *Server) ListModels(ctx context.Context, _ *assayv1.ListModelsRequest) (*assayv1.ListModelsResponse, error) {
	return withModels(ctx, s, func(models *registry.Registry) (*assayv1.ListModelsResponse, error) {
		entries, err := models.All(ctx)
		if err != nil {
			return nil, err
		}
		return summaries(ctx, models, entries)
	})
}

func summaries(ctx context.Context, models *registry.Registry, entries []registry.Entry) (*assayv1.ListModelsResponse, error) {
	list := new(assayv1.ListModelsResponse)
	for _, e := range entries {
		m, err := models.Record(ctx, e)
		if err != nil {
			return nil, err
		}
		m.Evaluation, m.Features, m.Importance, m.Trials = nil, nil, nil, nil
		list.Models = append(list.Models, m)
	}
	return list, nil
}

// GetModel implements the RPC.
func (s *Server) GetModel(ctx context.Context, req *assayv1.ModelRequest) (*assayv1.Model, error) {
	return withModels(ctx, s, func(models *registry.Registry) (*assayv1.Model, error) {
		e, err := models.Find(ctx, req.GetModel())
		if err != nil {
			return nil, err
		}
		return models.Record(ctx, e)
	})
}

const weightsPiece = 2 << 20

// GetWeights implements the RPC.
func (s *Server) GetWeights(ctx context.Context, req *assayv1.GetWeightsRequest) (*assayv1.Weights, error) {
	return withModels(ctx, s, func(models *registry.Registry) (*assayv1.Weights, error) {
		e, err := models.Find(ctx, req.GetModel())
		if err != nil {
			return nil, err
		}
		file, err := models.Weights(ctx, e)
		if err != nil {
			return nil, err
		}
		if req.GetOffset() < 0 || req.GetOffset() > int64(len(file)) {
			return nil, invalid(errors.New("the offset is outside the file"))
		}
		rest := file[req.GetOffset():]
		return &assayv1.Weights{Data: rest[:min(len(rest), weightsPiece)], Size: int64(len(file))}, nil
	})
}

// RemoveModel implements the RPC.
func (s *Server) RemoveModel(ctx context.Context, req *assayv1.ModelRequest) (*assayv1.ListModelsResponse, error) {
	return withModels(ctx, s, func(models *registry.Registry) (*assayv1.ListModelsResponse, error) {
		entries, err := models.Versions(ctx, req.GetModel())
		if err != nil {
			return nil, err
		}
		removed, err := summaries(ctx, models, entries)
		for i := 0; i < len(entries) && err == nil; i++ {
			err = models.Remove(ctx, entries[i])
		}
		return removed, err
	})
}

// CompareModels implements the RPC.
func (s *Server) CompareModels(ctx context.Context, req *assayv1.CompareModelsRequest) (*assayv1.Comparison, error) {
	return withModels(ctx, s, func(models *registry.Registry) (_ *assayv1.Comparison, err error) {
		var entries [2]registry.Entry
		var records [2]*assayv1.Model
		var tested [2]*assayv1.Scores
		for i, name := range []string{req.GetA(), req.GetB()} {
			if entries[i], err = models.Find(ctx, name); err != nil {
				return nil, err
			}
			if records[i], err = models.Record(ctx, entries[i]); err != nil {
				return nil, err
			}
			if tested[i], err = models.Tested(ctx, entries[i]); err != nil {
				return nil, err
			}
		}
		if !slices.Equal(records[0].GetClasses(), records[1].GetClasses()) {
			return nil, experiment.ErrUnpaired
		}
		c, err := experiment.Compare(tested[0], tested[1], records[0].GetClasses())
		if err == nil {
			c.A, c.B = entries[0].String(), entries[1].String()
		}
		return c, err
	})
}
