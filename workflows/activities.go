package workflows

import (
	"time"

	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/interceptor"
	temporalworker "go.temporal.io/sdk/worker"

	"github.com/assay-btc/assay/internal/catalog"
	"github.com/assay-btc/assay/internal/queue"
	"github.com/assay-btc/assay/internal/shards"
)

const heartbeatTimeout = 4 * time.Second

// Activities are the orchestrator's. Each is safe to repeat, or to run late.
type Activities struct {
	Catalog  *catalog.Catalog
	Queue    *queue.Queue
	Temporal client.Client
	Shards   shards.Pool
}

// All lists the workflows.
var All = []any{Scan, Follow, Replay, Backup, Restore, Train, Score, Explain, Study}

// NewOrchestrator returns a Temporal worker, not yet started, for the workflows
// and these activities.
func NewOrchestrator(a *Activities) temporalworker.Worker {
	w := newWorker(a.Temporal, a.Catalog, OrchestratorQueue, 0)
	for _, run := range All {
		w.RegisterWorkflow(run)
	}
	w.RegisterActivity(a)
	return w
}

// newWorker runs at most slots activities at once, or if that is 0 as many as come.
func newWorker(c client.Client, records *catalog.Catalog, taskQueue string, slots int) temporalworker.Worker {
	return temporalworker.New(c, taskQueue, temporalworker.Options{
		DisableWorkflowWorker:              taskQueue != OrchestratorQueue,
		MaxConcurrentActivityExecutionSize: slots,
		StickyScheduleToStartTimeout:       time.Second,
		// Cancellation arrives with a heartbeat's answer.
		MaxHeartbeatThrottleInterval: heartbeatTimeout / 8,
		WorkerStopTimeout:            2 * time.Second,
		Interceptors:                 []interceptor.WorkerInterceptor{&guard{catalog: records}},
	})
}
