// Package detector serves the detectors that work on the whole graph.
package detector

import (
	"context"

	"github.com/assay-btc/assay/internal/build"
	"github.com/assay-btc/assay/internal/catalog"
	"github.com/assay-btc/assay/internal/settings"
	"github.com/assay-btc/assay/internal/shards"
	"github.com/assay-btc/assay/internal/worker"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/detector/mixer"
	"github.com/assay-btc/assay/services/detector/watch"
)

// Server implements the DetectorService.
type Server struct {
	assayv1.UnimplementedDetectorServiceServer
	runner  *worker.Runner
	watches *watch.Reconciler
}

// New returns a server that reads and writes through these.
func New(c *catalog.Catalog, set shards.Set) *Server {
	return &Server{
		runner:  &worker.Runner{Catalog: c, Shards: set, Handlers: map[build.Stage]worker.Handler{build.Chains: worker.Plain(chains)}},
		watches: &watch.Reconciler{Catalog: c, Shards: set},
	}
}

func chains(ctx context.Context, a *build.Attempt) error {
	s, err := settings.Parse(a.Base.Settings)
	if err != nil {
		return err
	}
	return mixer.Run(ctx, a, s.Mixer)
}

// FindChains implements the RPC.
func (s *Server) FindChains(ctx context.Context, req *assayv1.FindChainsRequest) (*assayv1.FindChainsResponse, error) {
	return &assayv1.FindChainsResponse{}, s.runner.Run(ctx, &build.Task{Job: req.GetJob(), Build: req.GetBuild(), Stage: build.Chains}, func() {})
}

// RaiseAlerts implements the RPC.
func (s *Server) RaiseAlerts(ctx context.Context, _ *assayv1.RaiseAlertsRequest) (*assayv1.RaiseAlertsResponse, error) {
	return &assayv1.RaiseAlertsResponse{}, s.watches.Reconcile(ctx)
}
