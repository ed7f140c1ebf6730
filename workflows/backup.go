package workflows

import (
	"context"
	"errors"
	"fmt"

	"go.temporal.io/sdk/workflow"

	"github.com/assay-btc/assay/internal/backup"
	"github.com/assay-btc/assay/internal/build"
	"github.com/assay-btc/assay/internal/catalog"
	"github.com/assay-btc/assay/internal/shards"
	"github.com/assay-btc/assay/internal/table"
	"github.com/assay-btc/assay/internal/words"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// Backup copies what cannot be rebuilt, and on request the shards. It waits its
// turn as a writer, so that no table is freed while it is being copied.
func Backup(ctx workflow.Context, req *assayv1.BackupRequest) error {
	return asWriter(ctx, func(ctx workflow.Context, job string) error {
		return workflow.ExecuteActivity(ctx, activities.WriteBackup, job, req).Get(ctx, nil)
	})
}

// Restore puts a backup's data back and, if it brings its graph, replays all its shards.
func Restore(ctx workflow.Context, req *assayv1.RestoreRequest) error {
	return asWriter(ctx, func(ctx workflow.Context, job string) error {
		var count int32
		if err := workflow.ExecuteActivity(ctx, activities.ReadBackup, job, req).Get(ctx, &count); err != nil || count == 0 {
			return err
		}
		all := &assayv1.ReplayRequest{Backup: req.GetBackup()}
		for shard := range count - 1 {
			all.Others = append(all.Others, shard+1)
		}
		return replay(ctx, job, all)
	})
}

// WriteBackup is the whole of a backup.
func (a *Activities) WriteBackup(ctx context.Context, job string, req *assayv1.BackupRequest) error {
	_, m, err := a.Catalog.Current(ctx)
	if err != nil {
		return err
	}
	to, index := backup.Folder(req.GetBackup()), new(backup.Index)
	if err := to.Claim(); err != nil {
		return err
	}
	if !m.Empty() {
		index.Graph, index.Shards = m, req.GetShards()
	}
	if index.Buckets, err = to.SaveBuckets(ctx, a.Catalog); err != nil {
		return err
	}
	if err := to.MayReplace(index); err != nil {
		return err
	}
	if index.Shards {
		places, progress := m.Places(-1), a.Catalog.Meter(ctx, job, "backup")
		for i, place := range places {
			progress(i, len(places), "places")
			for _, name := range place.Tables {
				if err := to.SaveTable(ctx, a.Shards.Set(place.Shard), name); errors.Is(err, table.ErrDamaged) {
					return failed(shards.Advise(shards.Blame(place.Shard, err)).Error())
				} else if err != nil {
					return err
				}
			}
		}
		progress(len(places), len(places), "places")
	}
	if err := to.Finish(index); err != nil || !index.Shards {
		return err
	}
	_, err = a.asWriter(ctx, job, func(s *catalog.State) { s.Backup = string(to) })
	return err
}

// ReadBackup restores users' data, and the catalog's record of the graph if
// there is none or it is to be replaced. It returns how many shards that graph has, or 0.
func (a *Activities) ReadBackup(ctx context.Context, job string, req *assayv1.RestoreRequest) (int, error) {
	from := backup.Folder(req.GetBackup())
	index, err := from.Index()
	if err != nil {
		return 0, err
	}
	state, m, err := a.Catalog.Current(ctx)
	if err != nil {
		return 0, err
	}
	// A graph that is there gives way only to one whose tables are at hand.
	same := index.Graph != nil && index.Graph.ID == m.ID && index.Graph.Counts() == m.Counts()
	take := index.Graph != nil && !same && (m.Empty() || req.GetReplace() && index.Shards)
	if take && index.Graph.Shards > a.Shards.Max {
		return 0, failed(fmt.Sprintf("the backup's graph has %d shards, and this cluster has %d", index.Graph.Shards, a.Shards.Max))
	}
	if take && !m.Empty() {
		if err := from.CheckTables(index.Graph); err != nil {
			return 0, err
		}
	}
	left, err := from.RestoreBuckets(ctx, a.Catalog, index, req.GetReplace())
	if err != nil {
		return 0, err
	}
	err = a.Catalog.ChangeJob(ctx, job, func(j *assayv1.Job) {
		if left > 0 {
			warn(j, fmt.Sprintf("left %s unlike the backup's; --replace takes the backup's", words.Counted(left, "entry")))
		}
		if index.Graph != nil && !take && !same {
			warn(j, "the store keeps its own graph; --replace takes that of a backup with shards")
		}
	})
	if err != nil || !take && !same {
		return 0, err
	}
	if take {
		b := &build.Build{ID: build.NewID(), Over: state.Graph}
		_, err = a.asWriter(ctx, job, func(s *catalog.State) {
			if s.Pending = b.ID; index.Shards {
				s.Backup = string(from)
			}
		})
		if err == nil {
			err = a.Catalog.Publish(ctx, b, index.Graph)
		}
	}
	return index.Graph.Shards, err
}
