package workflows

import (
	"context"
	"errors"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/interceptor"
	"go.temporal.io/sdk/temporal"

	"github.com/assay-btc/assay/internal/backup"
	"github.com/assay-btc/assay/internal/catalog"
	"github.com/assay-btc/assay/internal/shards"
	"github.com/assay-btc/assay/internal/telemetry"
	"github.com/assay-btc/assay/internal/worker"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// An activity's failure at this attempt goes on its job's record, so that a job
// which waits for a shard says so.
const noticeAttempt = 5

// guard gives every activity a heartbeat, ends it as soon as its worker stops,
// and tells Temporal which errors are not worth another try.
type guard struct {
	interceptor.WorkerInterceptorBase
	catalog *catalog.Catalog
}

type guarded struct {
	interceptor.ActivityInboundInterceptorBase
	catalog *catalog.Catalog
}

func (g *guard) InterceptActivity(_ context.Context, next interceptor.ActivityInboundInterceptor) interceptor.ActivityInboundInterceptor {
	return &guarded{interceptor.ActivityInboundInterceptorBase{Next: next}, g.catalog}
}

func (g *guarded) ExecuteActivity(outer context.Context, in *interceptor.ExecuteActivityInput) (any, error) {
	// JetStream times a request out only if its context has no deadline. Under the
	// activity's, one that a dying server dropped would wait for a month.
	ctx, cancel := context.WithCancel(context.WithoutCancel(outer))
	defer cancel()
	go func() {
		defer cancel()
		for tick := time.Tick(heartbeatTimeout / 8); ; {
			select {
			case <-tick:
				activity.RecordHeartbeat(outer)
			case <-activity.GetWorkerStopChannel(outer):
				return
			case <-outer.Done():
				return
			case <-ctx.Done():
				return
			}
		}
	}()
	info := activity.GetInfo(ctx)
	job := info.WorkflowExecution.ID
	traced, end := telemetry.Span(telemetry.InRun(ctx, info.WorkflowExecution.RunID), info.ActivityType.Name, attribute.String("job", job))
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
	case info.Attempt == noticeAttempt:
		// This fails if the catalog is what is away.
		_ = g.catalog.ChangeJob(ctx, job, func(j *assayv1.Job) { warn(j, "held up, and trying again: "+err.Error()) })
	}
	return result, err
}
