package catalog

import (
	"context"
	"encoding/base64"
	"errors"

	"github.com/nats-io/nats.go/jetstream"
)

// Sweep frees what the published graph does not use, unless a build or a rescan is
// pending. It calls retain to do so on the shards.
//
// The order of reads makes it safe for a caller that wakes late: whatever was
// listed before a state with no pending build, and is not in it, is garbage.
func (c *Catalog) Sweep(ctx context.Context, retain func(State) error) error {
	objects, err := c.plans.List(ctx)
	if err != nil && !errors.Is(err, jetstream.ErrNoObjectsFound) {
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
			err = errors.Join(err, RemoveObject(ctx, c.js, object))
		}
	}
	return errors.Join(err, retain(state))
}

// RemoveObject deletes an object without the tombstone that the object store
// would keep for ever.
func RemoveObject(ctx context.Context, js jetstream.JetStream, o *jetstream.ObjectInfo) error {
	stream, err := js.Stream(ctx, "OBJ_"+o.Bucket)
	if err != nil {
		return err
	}
	prefix := "$O." + o.Bucket
	return errors.Join(
		stream.Purge(ctx, jetstream.WithPurgeSubject(prefix+".C."+o.NUID)),
		stream.Purge(ctx, jetstream.WithPurgeSubject(prefix+".M."+base64.URLEncoding.EncodeToString([]byte(o.Name)))))
}
