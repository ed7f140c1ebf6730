package workflows

import (
	"context"
	"fmt"
	"slices"

	"github.com/assay-btc/assay/internal/backup"
	"github.com/assay-btc/assay/internal/build"
	"github.com/assay-btc/assay/internal/catalog"
	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/shards"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// Recover gives shards all the tables that need no rebuilding: their own that
// are whole, and a backup's. It returns what is still lost.
func (a *Activities) Recover(ctx context.Context, job string, req *assayv1.ReplayRequest) (loss build.Loss, err error) {
	state, m, err := a.Catalog.Current(ctx)
	if err != nil {
		return loss, err
	}
	if n := slices.Max(req.Shards()); int(n) >= m.Shards {
		return loss, failed(fmt.Sprintf("the graph has no shard %d", n))
	}
	from := backup.Folder(req.GetBackup())
	if from == "" {
		from = backup.Folder(state.Backup)
	} else if _, err := from.Index(); err != nil {
		return loss, err
	}
	// A shard's share of a pending build goes with the rest of what it cannot vouch for.
	if state.Pending != "" {
		if err := a.Abandon(ctx, job, ""); err != nil {
			return loss, err
		}
	}
	var lost []string
	for _, n := range req.Shards() {
		still, err := a.recoverShard(ctx, job, state, m, int(n), from)
		if err != nil {
			return loss, shards.Blame(int(n), err)
		}
		lost = append(lost, still...)
	}
	return build.LossOf(m, lost), nil
}

func (a *Activities) recoverShard(ctx context.Context, job string, state catalog.State, m *graph.Manifest, n int, from backup.Folder) (still []string, err error) {
	id, shard, tables := build.NewID(), a.Shards.Set(n), m.Tables(n)
	if _, err := shard.Begin(ctx, id, state.Epoch); err != nil {
		return nil, err
	}
	// An attempt that wakes late must not cut the shard back to an older graph.
	// From here on, whatever publishes a newer one also closes this build.
	if now, err := a.Catalog.State(ctx); err != nil {
		return nil, err
	} else if now.Graph != state.Graph {
		return nil, catalog.ErrSuperseded
	}
	progress := a.Catalog.Meter(ctx, job, "recover")
	progress(0, 1, "tables")
	missing, err := shard.Salvage(ctx, id, m.ID, tables)
	for i := 0; i < len(missing) && err == nil; i++ {
		progress(i, len(missing), "tables")
		if parts, problem := from.Table(missing[i]); problem != nil {
			still = append(still, missing[i])
		} else {
			err = shard.Put(ctx, id, missing[i], parts)
		}
	}
	if err == nil {
		err = shard.Sync(ctx, m.ID)
	}
	if err != nil {
		return nil, err
	}
	progress(max(len(missing), 1), max(len(missing), 1), "tables")
	return still, a.Catalog.ChangeJob(ctx, job, func(j *assayv1.Job) {
		j.Notes = append(j.Notes, fmt.Sprintf("Shard %d: %d tables were whole, %d came from a backup, and %d had to be made again.",
			n, len(tables)-len(missing), len(missing)-len(still), len(still)))
	})
}
