package workflows

import (
	"errors"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/assay-btc/assay/internal/build"
)

// maxRestarts is how often a job starts over after losing a build's data.
const maxRestarts = 2

// activities only names methods here.
var activities *Activities

// asWriter runs do once no other job is changing the graph.
func asWriter(ctx workflow.Context, do func(ctx workflow.Context, job string) error) error {
	return asJob(ctx, func(ctx workflow.Context, job string) error {
		if err := workflow.ExecuteActivity(ctx, activities.Acquire, job).Get(ctx, nil); err != nil {
			return err
		}
		return do(ctx, job)
	})
}

// asJob runs do, and records how it ended.
func asJob(ctx workflow.Context, do func(ctx workflow.Context, job string) error) error {
	job := workflow.GetInfo(ctx).WorkflowExecution.ID
	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		StartToCloseTimeout: 30 * 24 * time.Hour, // the heartbeat is what notices a dead worker
		HeartbeatTimeout:    heartbeatTimeout,
		WaitForCancellation: true,
		RetryPolicy:         &temporal.RetryPolicy{InitialInterval: 100 * time.Millisecond, MaximumInterval: 10 * time.Second, MaximumAttempts: 30},
	})
	err := do(ctx, job)
	if workflow.IsContinueAsNewError(err) {
		return err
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

func runStages(ctx workflow.Context, job, id string, kind build.Kind) error {
	for _, step := range kind.Steps() {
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
	return nil
}

func publish(ctx workflow.Context, job, id string) (held bool, err error) {
	err = workflow.ExecuteActivity(ctx, activities.Publish, job, id).Get(ctx, &held)
	return held, err
}
