package catalog

import (
	"context"
	"errors"

	"github.com/nats-io/nats.go/jetstream"
)

// Sweep frees what the published graph does not use, unless a build or a rescan is
// pending. It calls retain to do so on the shards.
//
// The order of reads makes it safe for a caller that wakes late: whatever was
// listed before a state with no pending build, and is not in it, is garbage.
func (c *Catalog) Sweep(ctx context.Context, retain func(State) error) error {
	objects, err := listObjects(ctx, c.plans)
	if err != nil {
		return err
	}
	tasks, err := c.js.Stream(ctx, "KV_"+c.tasks.Bucket())
	if err != nil {
		return err
	}
	state, err := c.State(ctx)
	if err != nil || state.Pending != "" || state.Beside != nil {
		return err
	}
	err = tasks.Purge(ctx, jetstream.WithPurgeSequence(tasks.CachedInfo().State.LastSeq+1))
	for _, object := range objects {
		if object.Name != "manifest/"+state.Graph {
			err = errors.Join(err, c.removeObject(ctx, object))
		}
	}
	return errors.Join(err, retain(state))
}
