package workflows

import (
	"context"
	"errors"
	"time"

	"go.temporal.io/sdk/temporal"

	"github.com/assay-btc/assay/internal/catalog"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// Outcome is how a job ended.
type Outcome struct{ State, Error string }

func outcomeOf(err error) Outcome {
	cause := new(temporal.ApplicationError)
	switch {
	case err == nil:
		return Outcome{State: catalog.Done}
	case temporal.IsCanceledError(err):
		return Outcome{State: catalog.Cancelled}
	case errors.As(err, &cause) && cause.Type() == typeLost:
		return Outcome{catalog.Failed, cause.Message() + "; `assay shards verify` finds a damaged shard"}
	case errors.As(err, &cause):
		return Outcome{catalog.Failed, cause.Message()}
	default:
		return Outcome{catalog.Failed, err.Error()}
	}
}

// Release lets the next job in, and records the outcome. A pending build stays
// for a job that can go on with it.
func (a *Activities) Release(ctx context.Context, job string, outcome Outcome) error {
	state, err := a.Catalog.State(ctx)
	if err == nil && state.Writer == job && state.Pending != "" {
		err = a.Queue.Withdraw(ctx, state.Pending)
	}
	if r := state.Beside; err == nil && r != nil && r.Job == job && r.Pending != "" {
		err = a.Queue.Withdraw(ctx, r.Pending)
	}
	if err != nil {
		return err
	}
	return release(ctx, a.Catalog, job, outcome)
}

func release(ctx context.Context, c *catalog.Catalog, job string, outcome Outcome) error {
	if _, err := letGo(ctx, c, job); err != nil {
		return err
	}
	return c.ChangeJob(ctx, job, func(j *assayv1.Job) {
		if j.State == catalog.Queued && outcome.State == catalog.Done {
			return // an earlier run of the job, whose last step woke late
		}
		if j.State, j.Ended = outcome.State, new(time.Now().Unix()); outcome.Error != "" {
			j.Error = &outcome.Error
		}
	})
}
