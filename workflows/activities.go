package workflows

import (
	"context"
	"errors"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/interceptor"
	"go.temporal.io/sdk/temporal"
	temporalworker "go.temporal.io/sdk/worker"

	"github.com/assay-btc/assay/internal/backup"
	"github.com/assay-btc/assay/internal/catalog"
	"github.com/assay-btc/assay/internal/queue"
	"github.com/assay-btc/assay/internal/shards"
	"github.com/assay-btc/assay/internal/telemetry"
	"github.com/assay-btc/assay/internal/worker"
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
var All = []any{Scan, Replay, Backup, Restore}

// NewOrchestrator returns a Temporal worker, not yet started, for the workflows
// and these activities.
func NewOrchestrator(a *Activities) temporalworker.Worker {
	w := newWorker(a.Temporal, OrchestratorQueue, false)
	for _, run := range All {
		w.RegisterWorkflow(run)
	}
	w.RegisterActivity(a)
	return w
}

func newWorker(c client.Client, taskQueue string, activitiesOnly bool) temporalworker.Worker {
	return temporalworker.New(c, taskQueue, temporalworker.Options{
		DisableWorkflowWorker:        activitiesOnly,
		StickyScheduleToStartTimeout: time.Second,
		// Cancellation arrives with a heartbeat's answer.
		MaxHeartbeatThrottleInterval: heartbeatTimeout / 8,
		WorkerStopTimeout:            2 * time.Second,
		Interceptors:                 []interceptor.WorkerInterceptor{&guard{}},
	})
}

// guard gives every activity a heartbeat, ends it as soon as its worker stops,
// and tells Temporal which errors are not worth another try.
type guard struct {
	interceptor.WorkerInterceptorBase
}

type guarded struct {
	interceptor.ActivityInboundInterceptorBase
}

func (*guard) InterceptActivity(_ context.Context, next interceptor.ActivityInboundInterceptor) interceptor.ActivityInboundInterceptor {
	return &guarded{interceptor.ActivityInboundInterceptorBase{Next: next}}
}

func (g *guarded) ExecuteActivity(ctx context.Context, in *interceptor.ExecuteActivityInput) (any, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		for tick := time.Tick(heartbeatTimeout / 8); ; {
			select {
			case <-tick:
				activity.RecordHeartbeat(ctx)
			case <-activity.GetWorkerStopChannel(ctx):
				cancel()
				return
			case <-ctx.Done():
				return
			}
		}
	}()
	info := activity.GetInfo(ctx)
	traced, end := telemetry.Span(telemetry.InRun(ctx, info.WorkflowExecution.RunID), info.ActivityType.Name, attribute.String("job", info.WorkflowExecution.ID))
	result, err := g.Next.ExecuteActivity(traced, in)
	end(err)
	final := new(temporal.ApplicationError)
	switch {
	case err == nil:
	case errors.As(err, &final):
		err = final // Temporal would retry one that is wrapped
	case ctx.Err() != nil:
		err = ctx.Err()
	case worker.Lost(err) || errors.Is(err, catalog.ErrSuperseded):
		err = lost(err.Error())
	case errors.Is(err, shards.ErrNoSpace) || errors.Is(err, backup.ErrUnusable) || errors.As(err, new(worker.Permanent)):
		err = failed(err.Error())
	}
	return result, err
}
