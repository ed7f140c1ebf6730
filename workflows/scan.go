package workflows

import (
	"errors"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/assay-btc/assay/internal/build"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// maxRestarts is how often a job starts over after losing a build's data.
const maxRestarts = 2

// Scan brings the graph to a source's chain, and then compacts its layers.
func Scan(ctx workflow.Context, req *assayv1.ScanRequest) error {
	return asWriter(ctx, func(ctx workflow.Context, job string) error {
		for more := true; more; req.Rescan = false {
			err := restarting(ctx, job, func() error {
				var planned build.Planned
				if err := workflow.ExecuteActivity(ctx, activities.PlanScan, job, req).Get(ctx, &planned); err != nil {
					return err
				}
				more = planned.More
				return complete(ctx, job, planned.Build, build.Scan, planned.Added > 0)
			})
			if err != nil {
				return err
			}
		}
		return restarting(ctx, job, func() error {
			var id string
			if err := workflow.ExecuteActivity(ctx, activities.PlanCompaction, job).Get(ctx, &id); err != nil || id == "" {
				return err
			}
			return complete(ctx, job, id, build.Compact, true)
		})
	})
}

// activities only names methods here.
var activities *Activities

// asWriter runs do once no other job is changing the graph, and records how it ended.
func asWriter(ctx workflow.Context, do func(ctx workflow.Context, job string) error) error {
	job := workflow.GetInfo(ctx).WorkflowExecution.ID
	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		StartToCloseTimeout: 30 * 24 * time.Hour, // the heartbeat is what notices a dead worker
		HeartbeatTimeout:    heartbeatTimeout,
		WaitForCancellation: true,
		RetryPolicy:         &temporal.RetryPolicy{InitialInterval: 100 * time.Millisecond, MaximumInterval: 10 * time.Second, MaximumAttempts: 30},
	})
	err := workflow.ExecuteActivity(ctx, activities.Acquire, job).Get(ctx, nil)
	if err == nil {
		err = do(ctx, job)
	}
	ctx, _ = workflow.NewDisconnectedContext(ctx)
	return errors.Join(err, workflow.ExecuteActivity(ctx, activities.Release, job, outcomeOf(err)).Get(ctx, nil))
}

func restarting(ctx workflow.Context, job string, attempt func() error) error {
	for restarts := 0; ; restarts++ {
		err := attempt()
		cause := new(temporal.ApplicationError)
		if !errors.As(err, &cause) || cause.Type() != typeLost || restarts == maxRestarts {
			return err
		}
		if err := workflow.ExecuteActivity(ctx, activities.Abandon, job, cause.Message()).Get(ctx, nil); err != nil {
			return err
		}
	}
}

// complete runs a build's stages, if it has blocks, and publishes it.
func complete(ctx workflow.Context, job, id string, kind build.Kind, hasBlocks bool) error {
	steps := kind.Steps()
	if !hasBlocks {
		steps = nil
	}
	for _, step := range steps {
		var running []workflow.Future
		for _, stage := range step {
			if stage == build.Chains {
				running = append(running, workflow.ExecuteActivity(workflow.WithTaskQueue(ctx, DetectorQueue), detection.FindChains, job, id))
			} else {
				running = append(running, workflow.ExecuteActivity(ctx, activities.RunStage, job, id, stage))
			}
		}
		var err error
		for _, stage := range running {
			err = errors.Join(err, stage.Get(ctx, nil))
		}
		if err != nil {
			return err
		}
	}
	return workflow.ExecuteActivity(ctx, activities.Publish, job, id).Get(ctx, nil)
}
