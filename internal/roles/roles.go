// Package roles starts the workers of each role. The embedded node starts them
// all, and a process of a cluster starts one.
package roles

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"go.temporal.io/sdk/client"
	temporalworker "go.temporal.io/sdk/worker"
	"google.golang.org/grpc"

	"github.com/assay-btc/assay/internal/catalog"
	"github.com/assay-btc/assay/internal/memory"
	"github.com/assay-btc/assay/internal/queue"
	"github.com/assay-btc/assay/internal/shards"
	"github.com/assay-btc/assay/internal/worker"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/detector"
	"github.com/assay-btc/assay/services/explainer"
	"github.com/assay-btc/assay/services/grapher"
	"github.com/assay-btc/assay/services/parser"
	"github.com/assay-btc/assay/services/parser/source"
	"github.com/assay-btc/assay/services/trainer"
	"github.com/assay-btc/assay/workflows"
)

// Backends is what the roles work with. A role needs only some.
type Backends struct {
	Catalog  *catalog.Catalog
	Queue    *queue.Queue
	Temporal client.Client
	Shards   shards.Pool
	Log      *slog.Logger
	// Sources holds the parser's logins.
	Sources *source.Access
}

// Pace says how a pool of workers takes tasks.
type Pace struct {
	Slots, Tries int
	Backoff      time.Duration
}

// StartPool starts parsers or graphers. Stopping them hands their tasks back.
func (b *Backends) StartPool(role queue.Role, pace Pace) (stop func()) {
	memory.Tune()
	handlers := grapher.Handlers()
	if role == queue.Parser {
		handlers = parser.Handlers(b.Catalog, b.Sources)
	}
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	for _, lane := range []queue.Role{role, role.Express()} {
		pool := &worker.Pool{
			Runner: &worker.Runner{Catalog: b.Catalog, Shards: b.Shards.Set, Handlers: handlers}, Queue: b.Queue, Role: lane,
			Slots: pace.Slots, Tries: pace.Tries, Backoff: pace.Backoff, Log: b.Log,
		}
		running.Go(func() { pool.Run(ctx) })
	}
	if role == queue.Parser {
		running.Go(func() {
			if err := b.Queue.ServePulses(ctx, b.Sources.Pulse); err != nil && ctx.Err() == nil {
				b.Log.Warn("cannot tell followers of new blocks", "error", err)
			}
		})
	}
	return func() { cancel(); running.Wait() }
}

// StartOrchestrator starts the worker of the workflows.
func (b *Backends) StartOrchestrator() (stop func(), err error) {
	return start(workflows.NewOrchestrator(&workflows.Activities{Catalog: b.Catalog, Queue: b.Queue, Temporal: b.Temporal, Shards: b.Shards}))
}

// StartDetection starts the worker of the activities that call the detector on conn.
func (b *Backends) StartDetection(conn grpc.ClientConnInterface) (stop func(), err error) {
	return start(workflows.NewDetectionWorker(b.Temporal, &workflows.Detection{Catalog: b.Catalog, Detector: assayv1.NewDetectorServiceClient(conn)}))
}

// StartTraining starts the worker of the activities that call the trainer on conn.
func (b *Backends) StartTraining(conn grpc.ClientConnInterface) (stop func(), err error) {
	return start(workflows.NewTrainingWorker(b.Temporal, &workflows.Training{Catalog: b.Catalog, Trainer: assayv1.NewTrainerServiceClient(conn)}))
}

// StartExplaining starts the worker of the activities that call the explainer on conn.
func (b *Backends) StartExplaining(conn grpc.ClientConnInterface) (stop func(), err error) {
	return start(workflows.NewExplainingWorker(b.Temporal, &workflows.Explaining{Catalog: b.Catalog, Explainer: assayv1.NewExplainerServiceClient(conn)}))
}

// Service is a role that serves gRPC, and has a Temporal worker that calls it.
type Service struct {
	Register func(b *Backends, server *grpc.Server)
	Start    func(b *Backends, conn grpc.ClientConnInterface) (stop func(), err error)
}

// Services has them by role.
var Services = map[string]Service{
	"detector": {func(b *Backends, server *grpc.Server) {
		assayv1.RegisterDetectorServiceServer(server, detector.New(b.Catalog, b.Shards.Set))
	}, (*Backends).StartDetection},
	"trainer": {func(b *Backends, server *grpc.Server) {
		assayv1.RegisterTrainerServiceServer(server, &trainer.Server{Catalog: b.Catalog, Shards: b.Shards.Set})
	}, (*Backends).StartTraining},
	"explainer": {func(b *Backends, server *grpc.Server) {
		assayv1.RegisterExplainerServiceServer(server, &explainer.Server{Models: &trainer.Server{Catalog: b.Catalog, Shards: b.Shards.Set}})
	}, (*Backends).StartExplaining},
}

func start(w temporalworker.Worker) (func(), error) { return w.Stop, w.Start() }

// Closers stop what a process started, last first.
type Closers []func() error

// Add adds something to stop.
func (c *Closers) Add(closer func() error) { *c = append(*c, closer) }

// Then adds something to stop that cannot fail.
func (c *Closers) Then(stop func()) { c.Add(func() error { stop(); return nil }) }

// Close runs them, and forgets them.
func (c *Closers) Close() (err error) {
	for _, closer := range slices.Backward(*c) {
		err = errors.Join(err, closer())
	}
	*c = nil
	return err
}
