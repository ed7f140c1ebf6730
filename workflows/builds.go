package workflows

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"
	"golang.org/x/sync/errgroup"

	"github.com/assay-btc/assay/internal/build"
	"github.com/assay-btc/assay/internal/catalog"
	"github.com/assay-btc/assay/internal/shards"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/parser/plan"
)

// PlanScan has a parser plan the scan, and makes its build the pending one.
func (a *Activities) PlanScan(ctx context.Context, job string, req *assayv1.ScanRequest) (*build.Planned, error) {
	planned, err := a.survey(ctx, job, req)
	if err != nil {
		return nil, err
	}
	state, err := a.Catalog.State(ctx)
	if err == nil && state.Pending != "" && !planned.Resumed {
		// The space that the old build takes is needed first. Freeing it takes
		// the new plan too, but a survey is quick the second time.
		if err = a.Abandon(ctx, job, ""); err == nil {
			planned, err = a.survey(ctx, job, req)
		}
	}
	if err == nil && !planned.Resumed {
		err = a.begin(ctx, job, planned.Build)
	}
	if err != nil {
		return nil, err
	}
	return planned, a.Catalog.ChangeJob(ctx, job, func(j *assayv1.Job) {
		j.BlocksAdded, j.BlocksRemoved = j.BlocksAdded+planned.Added, max(j.BlocksRemoved, planned.Removed)
		warn(j, planned.Warnings...)
	})
}

func warn(j *assayv1.Job, warnings ...string) {
	for _, w := range warnings {
		if !slices.Contains(j.Warnings, w) {
			j.Warnings = append(j.Warnings, w)
		}
	}
}

// survey runs the Plan stage, as the one task of a build that has only the stored graph.
func (a *Activities) survey(ctx context.Context, job string, req *assayv1.ScanRequest) (*build.Planned, error) {
	state, err := a.Catalog.State(ctx)
	if err != nil {
		return nil, err
	}
	b := &build.Build{ID: build.NewID(), Kind: build.Scan}
	if b.Base, err = a.Catalog.Manifest(ctx, state.Graph); err != nil {
		return nil, err
	}
	request := plan.Request{
		Source: req.GetSource(), From: -1, To: -1, Network: req.GetNetwork(), Rescan: req.GetRescan(), Disposable: req.GetDisposable(),
		Shards: int(req.GetShards()), DefaultShards: a.DefaultShards, RangeBytes: req.GetRangeBytes(), Settings: req.GetSettings(), Over: state.Graph,
	}
	if req.From != nil {
		request.From = req.GetFrom()
	}
	if req.To != nil {
		request.To = req.GetTo()
	}
	input, err := json.Marshal(request)
	if err = errors.Join(err, a.Catalog.PutBuild(ctx, b)); err != nil {
		return nil, err
	}
	results, err := a.watch(ctx, job, b, build.Plan, [][]byte{input})
	if err != nil {
		return nil, err
	}
	return results[0].Planned, nil
}

// PlanCompaction makes a compaction the pending build and returns its id, or
// returns "" if none is due.
func (a *Activities) PlanCompaction(ctx context.Context, job string) (string, error) {
	state, err := a.Catalog.State(ctx)
	if err != nil {
		return "", err
	}
	m, err := a.Catalog.Manifest(ctx, state.Graph)
	if err != nil {
		return "", err
	}
	b := build.Compaction(m, state.Graph)
	if b == nil {
		return "", nil
	}
	if err := a.Catalog.PutBuild(ctx, b); err != nil {
		return "", err
	}
	return b.ID, a.begin(ctx, job, b.ID)
}

// spacePercent is the disk that a build needs at its peak, in percent of its
// blocks: the tables, and the shuffle files beside them.
var spacePercent = map[build.Kind]int64{build.Scan: 85, build.Compact: 35}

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
		group.Go(func() error { return shards.Blame(n, do(n, a.Shards(n))) })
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
	if state.Pending != b.ID || state.Incarnations == nil {
		return catalog.ErrSuperseded
	}
	infos, err := a.greet(ctx, b, state.Epoch)
	for shard, name := range incarnations(infos) {
		if err == nil && name != state.Incarnations[shard] {
			return lost(fmt.Sprintf("shard %d has lost what the build wrote to it", shard))
		}
	}
	return err
}

// Publish makes a finished build the graph, and frees what that leaves unused.
func (a *Activities) Publish(ctx context.Context, job, id string) error {
	state, err := a.Catalog.State(ctx)
	if err != nil {
		return err
	}
	if state.Graph != id {
		b, err := a.Catalog.Build(ctx, id, "")
		if err != nil {
			return err
		}
		m, err := b.Manifest()
		if err != nil {
			return failed(err.Error())
		}
		if err := a.intact(ctx, b); err != nil {
			return err
		}
		if err := a.Catalog.Publish(ctx, b, m); err != nil {
			return err
		}
	}
	return a.sweep(ctx, job)
}

// Abandon drops the pending build and frees what it wrote.
func (a *Activities) Abandon(ctx context.Context, job, reason string) error {
	var pending string
	_, err := a.asWriter(ctx, job, func(s *catalog.State) { pending, s.Pending, s.Incarnations = s.Pending, "", nil })
	if err == nil && pending != "" {
		err = a.Queue.Withdraw(ctx, pending)
	}
	if err == nil && reason != "" {
		err = a.Catalog.ChangeJob(ctx, job, func(j *assayv1.Job) {
			j.BlocksAdded, j.Stages = 0, nil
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
		return a.eachShard(a.ShardCount(), func(n int, shard shards.Shard) error { return shard.Retain(ctx, m.Attempts(n), state.Epoch) })
	})
	if err == nil {
		return nil
	}
	return a.Catalog.ChangeJob(ctx, job, func(j *assayv1.Job) { warn(j, "some unused data is not freed yet: "+err.Error()) })
}
