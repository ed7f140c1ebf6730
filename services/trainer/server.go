// Package trainer trains models and scores with them. Its sub-packages have the
// features, the learners and the evaluation; this one joins them to the catalog.
package trainer

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/assay-btc/assay/internal/catalog"
	"github.com/assay-btc/assay/internal/memo"
	"github.com/assay-btc/assay/internal/shards"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer/registry"
	"github.com/assay-btc/assay/services/trainer/rows"
)

// Server implements the TrainerService. The gateway and the explainer read
// models and their rows through one of their own.
type Server struct {
	assayv1.UnimplementedTrainerServiceServer
	Catalog *catalog.Catalog
	Shards  shards.Set

	registry memo.Cache[struct{}, *registry.Registry]
	sources  memo.Cache[string, rows.Source]
}

// Registry opens the stored models on first use.
func (s *Server) Registry(ctx context.Context) (*registry.Registry, error) {
	return s.registry.Get(ctx, struct{}{}, func() (*registry.Registry, error) { return registry.Open(ctx, s.Catalog) })
}

// Load finds a stored model and reads it.
func (s *Server) Load(ctx context.Context, model string) (registry.Loaded, error) {
	models, err := s.Registry(ctx)
	if err != nil {
		return registry.Loaded{}, err
	}
	return models.Load(ctx, model)
}

// Pin gives a job the graph that it began on, as long as that is part of the published one.
func (s *Server) Pin(ctx context.Context, saved *Checkpoints) (*rows.Pin, error) {
	const name = "graph"
	var stamp rows.Stamp
	data, err := saved.Get(ctx, name)
	if data != nil {
		err = json.Unmarshal(data, &stamp)
	}
	if err != nil {
		return nil, err
	}
	pin, err := rows.PinGraph(ctx, s.Catalog, s.Shards, stamp)
	if errors.Is(err, rows.ErrMoved) {
		pin, err = rows.PinGraph(ctx, s.Catalog, s.Shards, rows.Stamp{})
	}
	if err != nil || pin.Stamp == stamp {
		return pin, err
	}
	if data, err = json.Marshal(pin.Stamp); err != nil {
		return nil, err
	}
	return pin, saved.Put(ctx, name, data)
}
