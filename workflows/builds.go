package workflows

import (
	"context"
	"errors"
	"fmt"

	"github.com/dustin/go-humanize"
	"golang.org/x/sync/errgroup"

	"github.com/assay-btc/assay/internal/build"
	"github.com/assay-btc/assay/internal/catalog"
	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/shards"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// spacePercent is the disk that a build needs at its peak, in percent of its
// blocks: the tables, and the shuffle files beside them.
var spacePercent = map[build.Kind]int64{build.Scan: 85, build.Compact: 35, build.Reparse: 15}

// begin makes a build the pending one, if the shards have room for it.
func (a *Activities) begin(ctx context.Context, job, id string) error {
	b, err := a.Catalog.Plan(ctx, id)
	if err != nil {
		return err
	}
	state, err := a.asWriter(ctx, job, func(s *catalog.State) { s.Pending, s.Incarnations = id, nil })
	if err != nil {
		return err
	}
	infos, err := a.greet(ctx, b, state.Epoch)
	if err != nil {
		return err
	}
	needs := map[string]int64{}
	for shard, info := range infos {
		need := b.Bytes() / 100 * spacePercent[b.Kind] / int64(len(infos))
		if info.Disk != "" {
			needs[info.Disk] += need
			need = needs[info.Disk]
		}
		if len(b.Ranges) > 0 && need > info.Free {
			return errors.Join(failed(fmt.Sprintf("%v: %s of blocks need about %s in all, and the disk of shard %d has %s to spare", shards.ErrNoSpace,
				humanize.IBytes(uint64(b.Bytes())), humanize.IBytes(uint64(b.Bytes()/100*spacePercent[b.Kind])), shard, humanize.IBytes(uint64(max(info.Free, 0))))),
				a.Abandon(ctx, job, ""))
		}
	}
	_, err = a.asWriter(ctx, job, func(s *catalog.State) {
		if s.Pending == id {
			s.Incarnations = incarnations(infos)
		}
	})
	return err
}

func (a *Activities) asWriter(ctx context.Context, job string, change func(*catalog.State)) (catalog.State, error) {
	return a.Catalog.Change(ctx, func(s *catalog.State) error {
		if s.Writer != job {
			return failed(errTaken.Error())
		}
		change(s)
		return nil
	})
}

// greet opens the build on each of its shards.
func (a *Activities) greet(ctx context.Context, b *build.Build, epoch int64) ([]shards.Info, error) {
	infos := make([]shards.Info, b.Base.Shards)
	return infos, a.eachShard(len(infos), func(n int, shard shards.Shard) (err error) {
		infos[n], err = shard.Begin(ctx, b.ID, epoch)
		return err
	})
}

func incarnations(infos []shards.Info) (names []string) {
	for _, info := range infos {
		names = append(names, info.Incarnation)
	}
	return names
}

func (a *Activities) eachShard(count int, do func(n int, shard shards.Shard) error) error {
	var group errgroup.Group
	for n := range count {
		group.Go(func() error { return shards.Blame(n, do(n, a.Shards.Set(n))) })
	}
	return group.Wait()
}

// intact fails unless the build is the pending one, and every shard still has
// what the build wrote to it.
func (a *Activities) intact(ctx context.Context, b *build.Build) error {
	state, err := a.Catalog.State(ctx)
	if err != nil {
		return err
	}
	begun := state.Begun(b.ID)
	if begun == nil {
		return catalog.ErrSuperseded
	}
	infos, err := a.greet(ctx, b, state.Epoch)
	for shard, name := range incarnations(infos) {
		if err == nil && name != begun[shard] {
			return lost(fmt.Sprintf("shard %d has lost what the build wrote to it", shard))
		}
	}
	return err
}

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
