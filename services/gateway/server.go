package gateway

import (
	"sync/atomic"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/assay-btc/assay/internal/cases"
	"github.com/assay-btc/assay/internal/catalog"
	"github.com/assay-btc/assay/internal/labels/store"
	"github.com/assay-btc/assay/internal/memo"
	"github.com/assay-btc/assay/internal/queue"
	relaystore "github.com/assay-btc/assay/internal/relays/store"
	"github.com/assay-btc/assay/internal/shards"
	"github.com/assay-btc/assay/internal/verdicts"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/detector/watch"
	"github.com/assay-btc/assay/services/trainer"
	"github.com/assay-btc/assay/services/trainer/study"
	"github.com/assay-btc/assay/workflows"
)

// Server implements the GatewayService.
type Server struct {
	assayv1.UnimplementedGatewayServiceServer
	Catalog *catalog.Catalog
	Shards  shards.Pool
	Paths   Paths
	// Jobs and Queue are nil in a process that only answers queries.
	Jobs  *workflows.Jobs
	Queue *queue.Queue
	// OnlyFor, if not empty, is the one caller whose jobs this process runs.
	OnlyFor string

	pinned       atomic.Pointer[pinnedGraph]
	exporting    atomic.Pointer[exportedGraph]
	models       atomic.Pointer[trainer.Server]
	summary      memo.Cache[string, *assayv1.ModelExplanation] // the last, by its model and the graph
	studyStore   memo.Cache[struct{}, *study.Store]
	caseStore    memo.Cache[struct{}, *cases.Store]
	labelStore   memo.Cache[struct{}, *store.Store]
	reconciler   atomic.Pointer[watch.Reconciler]
	relayIndex   relaystore.Index
	verdictStore memo.Cache[struct{}, *verdicts.Store]
}

func nullIfEmpty(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

func valueOr[T any](given *T, otherwise T) T {
	if given != nil {
		return *given
	}
	return otherwise
}

func invalid(err error) error { return status.Error(codes.InvalidArgument, err.Error()) }
