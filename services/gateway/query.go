package gateway

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/btcsuite/btcd/chaincfg/v2"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/assay-btc/assay/internal/catalog"
	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/labels"
	"github.com/assay-btc/assay/internal/memo"
	"github.com/assay-btc/assay/internal/network"
	"github.com/assay-btc/assay/internal/settings"
	"github.com/assay-btc/assay/internal/shards"
	"github.com/assay-btc/assay/internal/table"
)

// pinnedGraph is one revision of the graph, shared by the requests that read it.
type pinnedGraph struct {
	*graph.View
	revision string
	params   *chaincfg.Params
	settings settings.Settings

	// Caches of what is derived from the revision go here, and are freed with
	// it. Those that read labels have the labels' version in their key.
	readLargeEntity atomic.Bool
	placed          memo.Cache[string, *labels.Placed]
	found           findingCaches
	tracing         tracing
	groupings       *groupings
}

// query is one request: one revision of the graph, and one version of the labels.
type query struct {
	*pinnedGraph
	server *Server
	labels memo.Cache[struct{}, *labels.Set]
}

var errNoGraph = status.Error(codes.FailedPrecondition, "there is no graph yet; run `assay scan SOURCE`, or try `assay demo`")

// read answers from one revision of the graph. If a newer one is published and
// frees what the answer needs, it starts again on that.
func read[T any](ctx context.Context, s *Server, answer func(*query) (T, error)) (result T, err error) {
	for tried := ""; ; {
		state, stateErr := s.Catalog.State(ctx)
		switch {
		case stateErr != nil:
			return result, stateErr
		case state.Graph == "":
			return result, errNoGraph
		case state.Graph == tried:
			return result, shards.Advise(err)
		}
		var q *query
		if q, err = s.pin(ctx, state.Graph); err == nil {
			result, err = answer(q)
		}
		if !errors.Is(err, table.ErrDamaged) && !errors.Is(err, catalog.ErrGone) {
			return result, err
		}
		tried = state.Graph
	}
}

func (s *Server) pin(ctx context.Context, name string) (*query, error) {
	m, err := s.Catalog.Manifest(ctx, name)
	if err != nil {
		return nil, err
	}
	if last := s.pinned.Load(); last != nil && last.Manifest == m {
		return &query{pinnedGraph: last, server: s}, nil
	}
	q := &pinnedGraph{View: &graph.View{Manifest: m, Set: s.Shards.Set}, revision: name}
	if q.params, err = network.Params(m.Network); err != nil {
		return nil, err
	}
	if q.settings, err = settings.Parse(m.Settings); err != nil {
		return nil, err
	}
	q.openGroupings()
	s.pinned.Store(q)
	return &query{pinnedGraph: q, server: s}, nil
}

// covered names the graph's blocks.
func (q *query) covered() string {
	return fmt.Sprintf("%s blocks %d to %d", q.Network, q.From(), q.Height())
}

// missingBlocks counts the gaps between its first block and its last.
func (q *query) missingBlocks() int64 { return q.Height() - q.From() + 1 - q.Counts().Blocks }

// absent says what the graph covers, since that is the usual reason.
func (q *query) absent(what string) string {
	return what + " is not in the graph, which has " + q.covered()
}

func (q *query) notFound(what string) error { return status.Error(codes.NotFound, q.absent(what)) }
