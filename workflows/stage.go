package workflows

import (
	"context"
	"errors"

	"github.com/assay-btc/assay/internal/build"
	"github.com/assay-btc/assay/internal/shards"
)

// RunStage queues a stage's unfinished tasks, and waits until each has
// committed or is parked.
func (a *Activities) RunStage(ctx context.Context, job, id string, stage build.Stage) error {
	b, err := a.Catalog.Plan(ctx, id)
	if err != nil {
		return err
	}
	if err := a.intact(ctx, b); err != nil {
		return err
	}
	inputs := make([][]byte, b.Tasks(stage))
	if stage == build.Parse {
		if inputs, err = a.Catalog.Inputs(ctx, id); err != nil {
			return err
		}
	}
	// The shuffle files of earlier stages go while this one runs.
	dropped := make(chan struct{})
	go func() {
		defer close(dropped)
		// If it fails, the next stage tries again, and the sweep takes the rest.
		_ = a.eachShard(b.Base.Shards, func(_ int, shard shards.Shard) (err error) {
			for _, earlier := range b.Kind.Before(stage) {
				for _, channel := range b.Spends(earlier) {
					err = errors.Join(err, shard.Drop(ctx, id, channel))
				}
			}
			return err
		})
	}()
	_, err = a.watch(ctx, job, b, stage, inputs)
	<-dropped
	return err
}
