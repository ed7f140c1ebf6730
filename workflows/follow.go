package workflows

import (
	"context"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/assay-btc/assay/internal/catalog"
	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

const (
	pulseEvery = 50 * time.Millisecond
	// A follower scans after maxQuiet without news. If no parser runs to take the
	// pulse it scans after maxDeaf, and the task wakes one.
	maxQuiet = 10 * time.Minute
	maxDeaf  = 20 * time.Second
	// A follower that fails tries again after a pause that doubles up to maxPause.
	minPause = 250 * time.Millisecond
	maxPause = time.Minute
	// maxEvents keeps a history short enough to replay quickly after a restart.
	maxEvents = 2000
)

// Followed is what a follower carries from one history to the next.
type Followed struct {
	// Begun says that the first scan is done. From then on, no failure ends the job.
	Begun bool
	// Pulse is the source's from before the last scan, which is due again after Wait.
	Pulse string
	Wait  time.Duration
	// Graph names the manifest that the last scan left.
	Graph string
}

// Follow scans a source, and again whenever it changes. Between scans it lets
// other jobs change the graph.
func Follow(ctx workflow.Context, req *assayv1.ScanRequest, f Followed) error {
	return asJob(ctx, func(ctx workflow.Context, job string) error {
		for workflow.GetInfo(ctx).GetCurrentHistoryLength() < maxEvents {
			err := followOnce(ctx, job, req, &f)
			if temporal.IsCanceledError(err) || err != nil && !f.Begun {
				return err
			}
			switch {
			case err == nil:
				f.Wait = maxQuiet
			case f.Wait == maxQuiet:
				f.Wait = minPause
			default:
				f.Wait = min(max(2*f.Wait, minPause), maxPause)
			}
			if err := workflow.ExecuteActivity(patient(ctx), activities.Rest, job, outcomeOf(err).Error).Get(ctx, &f.Graph); err != nil {
				return err
			}
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		return workflow.NewContinueAsNewError(ctx, Follow, req, f)
	})
}

func followOnce(ctx workflow.Context, job string, req *assayv1.ScanRequest, f *Followed) error {
	if f.Begun { // a rescan may change the rest, and the follower must take the graph as it finds it
		req = &assayv1.ScanRequest{Source: req.GetSource(), Network: req.GetNetwork(), RangeBytes: req.GetRangeBytes(), Follow: true}
	}
	if err := workflow.ExecuteActivity(patient(ctx), activities.AwaitChange, job, req, *f).Get(ctx, &f.Pulse); err != nil {
		return err
	}
	if err := addBlocks(ctx, job, req); err != nil {
		return err
	}
	f.Begun = true
	if err := raiseAlerts(ctx, job); err != nil {
		return err
	}
	if err := workflow.ExecuteActivity(ctx, activities.NoteTip, job).Get(ctx, nil); err != nil {
		return err
	}
	return compact(ctx, job)
}

// patient retries an activity however long the catalog is away.
func patient(ctx workflow.Context) workflow.Context {
	policy := *workflow.GetActivityOptions(ctx).RetryPolicy
	policy.MaximumAttempts = 0
	return workflow.WithRetryPolicy(ctx, policy)
}

// AwaitChange waits until a scan is due, makes the job the writer, and returns the source's pulse.
func (a *Activities) AwaitChange(ctx context.Context, job string, req *assayv1.ScanRequest, f Followed) (string, error) {
	start := time.Now()
	for heard := start; ; {
		pulse, err := a.Queue.Pulse(ctx, req.GetSource(), req.GetNetwork())
		if err == nil {
			heard = time.Now()
		}
		changed := err == nil && pulse != f.Pulse
		state, err := a.Catalog.State(ctx)
		if changed || err == nil && state.Graph != f.Graph || time.Since(start) >= f.Wait || time.Since(heard) >= maxDeaf {
			return pulse, a.Acquire(ctx, job)
		}
		select {
		case <-time.After(pulseEvery):
		case <-ctx.Done():
			return "", ctx.Err()
		}
	}
}

// NoteTip records that the graph and the alerts have caught up with the source.
// The first time, it makes the job the only follower.
func (a *Activities) NoteTip(ctx context.Context, job string) error {
	record, err := a.Catalog.Job(ctx, job)
	if err == nil && record.Height == nil && catalog.Unfinished(record) {
		err = (&Jobs{Catalog: a.Catalog, Temporal: a.Temporal}).replaceFollowers(ctx, record)
	}
	if err != nil {
		return err
	}
	_, m, err := a.Catalog.Current(ctx)
	if err != nil {
		return err
	}
	tip, err := graph.Get(ctx, &graph.View{Manifest: m, Set: a.Shards.Set}, schema.Blocks, []schema.Pos{schema.BlockStart(m.Height())})
	if err != nil {
		return err
	}
	return a.Catalog.ChangeJob(ctx, job, func(j *assayv1.Job) {
		j.Height, j.Tip, j.Stalled, j.Stages = new(m.Height()), new(tip[0].Hash.String()), nil, nil
	})
}

// Rest lets other jobs in, and records why the follower's scan failed, if it did.
// It returns the name of the graph.
func (a *Activities) Rest(ctx context.Context, job, problem string) (string, error) {
	state, err := letGo(ctx, a.Catalog, job)
	if err == nil && problem != "" {
		err = a.Catalog.ChangeJob(ctx, job, func(j *assayv1.Job) { j.Stalled = &problem })
	}
	if err != nil {
		return "", err
	}
	return state.Graph, a.dropOldRescan(ctx, state.Beside)
}
