package embedded

import (
	"context"
	"path/filepath"
	"runtime"
	"sync"
	"time"

	temporalworker "go.temporal.io/sdk/worker"

	"github.com/assay-btc/assay/internal/build"
	"github.com/assay-btc/assay/internal/embedded/temporald"
	"github.com/assay-btc/assay/internal/memory"
	"github.com/assay-btc/assay/internal/queue"
	"github.com/assay-btc/assay/internal/worker"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/grapher"
	"github.com/assay-btc/assay/services/parser"
	"github.com/assay-btc/assay/workflows"
)

const (
	defaultShards = 4
	// taskDeadline matters little here: when this process dies, so does its queue.
	taskDeadline = 5 * time.Minute
)

// startEngine starts what runs jobs: Temporal, the queue and every role's workers.
func (n *Node) startEngine(ctx context.Context) error {
	memory.PreferHugePages()
	c := n.gateway.Catalog
	temporal, err := temporald.Start(ctx, filepath.Join(n.dir, "temporal"), n.log)
	if err != nil {
		return err
	}
	n.closers = append(n.closers, temporal.Close)
	n.gateway.Jobs = &workflows.Jobs{Catalog: c, Temporal: temporal.Client()}
	if err := n.gateway.Jobs.Interrupt(ctx); err != nil {
		return err
	}
	tasks, err := queue.Open(ctx, n.js, 1, taskDeadline)
	if err != nil {
		return err
	}

	working, stop := context.WithCancel(context.WithoutCancel(ctx))
	var pools sync.WaitGroup
	n.onClose(func() { stop(); pools.Wait() })
	for role, handlers := range map[queue.Role]map[build.Stage]worker.Handler{queue.Parser: parser.Handlers(c), queue.Grapher: grapher.Handlers()} {
		pool := &worker.Pool{
			Runner: &worker.Runner{Catalog: c, Shards: n.shard, Handlers: handlers}, Queue: tasks, Role: role,
			Slots: runtime.GOMAXPROCS(0), Tries: 3, Backoff: 200 * time.Millisecond, Log: n.log,
		}
		pools.Go(func() { pool.Run(working) })
	}

	for _, w := range []temporalworker.Worker{
		workflows.NewOrchestrator(&workflows.Activities{
			Catalog: c, Queue: tasks, Temporal: temporal.Client(), Shards: n.shard, DefaultShards: defaultShards, ShardCount: n.shardCount,
		}),
		workflows.NewDetectionWorker(temporal.Client(), &workflows.Detection{Catalog: c, Detector: assayv1.NewDetectorServiceClient(n.Conn)}),
	} {
		if err := w.Start(); err != nil {
			return err
		}
		n.onClose(w.Stop)
	}
	return nil
}
