package workflows

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"go.temporal.io/sdk/workflow"

	"github.com/assay-btc/assay/internal/backup"
	"github.com/assay-btc/assay/internal/build"
	"github.com/assay-btc/assay/internal/shards"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/parser/plan"
)

// Replay rebuilds one shard, and writes no table on any other.
func Replay(ctx workflow.Context, req *assayv1.ReplayRequest) error {
	return asWriter(ctx, func(ctx workflow.Context, job string) error { return replay(ctx, job, req) })
}

// replay keeps what is whole, takes what a backup has, and makes the rest
// again. Each build starts from the manifest of the one before, and only the
// last is published, when every layer that was touched has given its digest.
func replay(ctx workflow.Context, job string, req *assayv1.ReplayRequest) error {
	return restarting(ctx, job, func() error {
		var loss build.Loss
		if err := workflow.ExecuteActivity(ctx, activities.Recover, job, req).Get(ctx, &loss); err != nil {
			return err
		}
		var id string
		if len(loss.Segments) > 0 {
			if err := workflow.ExecuteActivity(ctx, activities.PlanReparse, job, req.GetSource(), loss.Segments).Get(ctx, &id); err != nil {
				return err
			}
			if err := runStages(ctx, job, id, build.Reparse); err != nil {
				return err
			}
		}
		for _, layer := range slices.Sorted(maps.Keys(loss.Partitions)) {
			if err := workflow.ExecuteActivity(ctx, activities.PlanReindex, job, id, layer, loss.Partitions[layer]).Get(ctx, &id); err != nil {
				return err
			}
			if err := runStages(ctx, job, id, build.Reindex); err != nil {
				return err
			}
		}
		if id == "" {
			return nil
		}
		return publish(ctx, job, id)
	})
}

// Recover gives a shard all the tables that need no rebuilding: its own that
// are whole, and a backup's. It returns what is still lost.
func (a *Activities) Recover(ctx context.Context, job string, req *assayv1.ReplayRequest) (loss build.Loss, err error) {
	state, m, err := a.Catalog.Current(ctx)
	if err != nil {
		return loss, err
	}
	n := int(req.GetShard())
	if n >= m.Shards {
		return loss, failed(fmt.Sprintf("the graph has no shard %d", n))
	}
	from := backup.Folder(req.GetBackup())
	if from != "" {
		if _, err := from.Index(); err != nil {
			return loss, err
		}
	} else {
		from = backup.Folder(state.Backup)
	}
	// The shard's share of a pending build goes with the rest of what it cannot vouch for.
	if state.Pending != "" {
		if err := a.Abandon(ctx, job, ""); err != nil {
			return loss, err
		}
	}
	id, shard := build.NewID(), a.Shards.Set(n)
	if _, err := shard.Begin(ctx, id, state.Epoch); err != nil {
		return loss, shards.Blame(n, err)
	}
	progress := a.meter(ctx, job, "recover", "tables")
	progress(0, 1)
	missing, err := shard.Salvage(ctx, id, m.ID, m.Tables(n))
	var still []string
	for i := 0; i < len(missing) && err == nil; i++ {
		progress(i, len(missing))
		if parts, problem := from.Table(missing[i]); from == "" || problem != nil {
			still = append(still, missing[i])
		} else {
			err = shard.Put(ctx, id, missing[i], parts)
		}
	}
	if err == nil {
		err = shard.Sync(ctx, m.ID)
	}
	if err != nil {
		return loss, shards.Blame(n, err)
	}
	progress(max(len(missing), 1), max(len(missing), 1))
	return build.LossOf(m, n, still), a.Catalog.ChangeJob(ctx, job, func(j *assayv1.Job) {
		j.Notes = append(j.Notes, fmt.Sprintf("Shard %d: %d tables were whole, %d came from a backup, and %d had to be made again.",
			n, len(m.Tables(n))-len(missing), len(missing)-len(still), len(still)))
	})
}

// PlanReparse has a parser find the blocks of lost segments, and makes their
// build the pending one.
func (a *Activities) PlanReparse(ctx context.Context, job, source string, segments []int) (string, error) {
	planned, err := a.survey(ctx, job, plan.Request{Source: source, Lost: segments})
	if err != nil {
		return "", err
	}
	return planned.Build, a.begin(ctx, job, planned.Build)
}

// PlanReindex makes pending the build that derives a layer again, on what the
// build before it left, if there is one.
func (a *Activities) PlanReindex(ctx context.Context, job, before string, layer int, partitions []int) (string, error) {
	state, m, err := a.Catalog.Current(ctx)
	if err == nil && before != "" {
		_, m, err = a.finished(ctx, before)
	}
	if err != nil {
		return "", err
	}
	return a.start(ctx, job, build.Reindexing(m, state.Graph, layer, partitions))
}
