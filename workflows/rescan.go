package workflows

import (
	"context"
	"time"

	"github.com/assay-btc/assay/internal/build"
	"github.com/assay-btc/assay/internal/catalog"
	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/services/parser/plan"
)

// A rescan builds for an hour or more, so it steps aside: a follower goes on
// adding blocks to the graph being served. The rescan then comes back as the
// writer, adds those blocks to its own graph, and only then switches.

// rescanKept is how long a follower leaves an unfinished rescan for a retry.
// Meanwhile nothing is freed.
const rescanKept = 24 * time.Hour

// stepAside keeps the pending build, and lets a follower be the writer.
func (a *Activities) stepAside(ctx context.Context, job string) error {
	_, err := a.asWriter(ctx, job, func(s *catalog.State) {
		s.Beside = &catalog.Beside{Job: job, Since: time.Now().Unix(), Pending: s.Pending, Incarnations: s.Incarnations}
		s.Writer, s.Next, s.Pending, s.Incarnations = "", "", "", nil
	})
	return err
}

// comeBack undoes stepAside, if the job took that step, and returns the state.
func (a *Activities) comeBack(ctx context.Context, job string) (catalog.State, error) {
	state, err := a.Catalog.State(ctx)
	if err != nil || state.Writer == job || state.Beside == nil || state.Beside.Job != job {
		return state, err
	}
	return a.take(ctx, job)
}

// behind reports whether a finished build is a rescan that must catch up: a
// follower has moved on since it began, or was ahead of its source already.
func (a *Activities) behind(ctx context.Context, state catalog.State, b *build.Build, m *graph.Manifest) (bool, error) {
	if !b.Beside || b.Over != state.Graph {
		return b.Beside, nil
	}
	served, err := a.Catalog.Manifest(ctx, state.Graph)
	if err != nil || m.Height() >= served.Height() {
		return false, err
	}
	others, err := followers(ctx, a.Catalog, state.Writer)
	return len(others) > 0, err
}

// dropOldRescan gives up a rescan that nobody has retried.
func (a *Activities) dropOldRescan(ctx context.Context, r *catalog.Beside) error {
	if r == nil || time.Since(time.Unix(r.Since, 0)) < rescanKept {
		return nil
	}
	if open, err := isOpen(ctx, a.Temporal, r.Job); open || err != nil {
		return err
	}
	_, err := a.Catalog.Change(ctx, func(s *catalog.State) error {
		if s.Beside != nil && s.Beside.Since == r.Since && s.Writer != r.Job {
			s.Beside = nil
		}
		return nil
	})
	return err
}

// catchUp turns a rescan's request into one for the blocks that a follower has
// added meanwhile, from the follower's source.
func (a *Activities) catchUp(ctx context.Context, request plan.Request, state catalog.State) (plan.Request, error) {
	served, err := a.Catalog.Manifest(ctx, state.Graph)
	if err != nil {
		return request, err
	}
	held, err := a.Catalog.Manifest(ctx, state.Base())
	if err != nil {
		return request, err
	}
	if request.Rescan = false; held.Network != served.Network {
		return request, nil
	}
	return plan.Request{Source: served.Source.Path, From: -1, To: -1, Network: request.Network}, nil
}
