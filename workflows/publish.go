package workflows

import (
	"context"

	"github.com/assay-btc/assay/internal/build"
	"github.com/assay-btc/assay/internal/catalog"
	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/shards"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// finished returns the pending build, all of whose stages have run, and what it leaves.
func (a *Activities) finished(ctx context.Context, id string) (*build.Build, *graph.Manifest, error) {
	b, err := a.Catalog.Build(ctx, id, "")
	if err != nil {
		return nil, nil, err
	}
	m, err := b.Manifest()
	if err != nil {
		return nil, nil, failed(err.Error())
	}
	return b, m, a.intact(ctx, b)
}

// Publish makes a finished build the graph, and frees what that leaves unused.
// It holds back a rescan that is behind a follower, and says so.
func (a *Activities) Publish(ctx context.Context, job, id string) (held bool, err error) {
	state, err := a.comeBack(ctx, job)
	if err != nil {
		return false, err
	}
	if state.Base() == id {
		return state.Graph != id, a.sweep(ctx, job)
	}
	b, m, err := a.finished(ctx, id)
	if err != nil {
		return false, err
	}
	if held, err = a.behind(ctx, state, b, m); err != nil {
		return false, err
	} else if held {
		return true, a.Catalog.Hold(ctx, b, m)
	}
	if err := a.Catalog.Publish(ctx, b, m); err != nil {
		return false, err
	}
	return false, a.sweep(ctx, job)
}

// Abandon drops the pending build and frees what it wrote.
func (a *Activities) Abandon(ctx context.Context, job, reason string) error {
	if _, err := a.comeBack(ctx, job); err != nil {
		return err
	}
	var pending string
	_, err := a.asWriter(ctx, job, func(s *catalog.State) {
		if pending, s.Pending, s.Incarnations = s.Pending, "", nil; reason != "" && s.Base() != s.Graph {
			s.Beside = nil // what was lost may be part of the graph that it was catching up
		}
	})
	if err == nil && pending != "" {
		err = a.Queue.Withdraw(ctx, pending)
	}
	if err == nil && reason != "" {
		err = a.Catalog.ChangeJob(ctx, job, func(j *assayv1.Job) {
			if j.Stages = nil; j.Height == nil {
				j.BlocksAdded = 0
			}
			warn(j, "starting the build again: "+reason)
		})
	}
	if err != nil {
		return err
	}
	return a.sweep(ctx, job)
}

// sweep only warns if it fails: the graph is right, and the next sweep frees the rest.
func (a *Activities) sweep(ctx context.Context, job string) error {
	err := a.Catalog.Sweep(ctx, func(state catalog.State) error {
		m, err := a.Catalog.Manifest(ctx, state.Graph)
		if err != nil {
			return err
		}
		return a.eachShard(a.Shards.InUse(), func(n int, shard shards.Shard) error { return shard.Retain(ctx, m.Attempts(n), state.Epoch) })
	})
	if err == nil {
		return nil
	}
	return a.Catalog.ChangeJob(ctx, job, func(j *assayv1.Job) { warn(j, "some unused data is not freed yet: "+err.Error()) })
}
