package trainer

import (
	"context"
	"errors"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/assay-btc/assay/internal/catalog"
)

const (
	checkpointBucket = "assay-checkpoints"
	// checkpointsKept is how long those of a job that nobody goes on with stay.
	checkpointsKept = 14 * 24 * time.Hour
)

// Checkpoints is one job's. They can be made again, so no backup has them.
type Checkpoints struct {
	catalog *catalog.Catalog
	objects jetstream.ObjectStore
	prefix  string
}

// OpenCheckpoints binds to a job's.
func OpenCheckpoints(ctx context.Context, c *catalog.Catalog, job string) (*Checkpoints, error) {
	objects, err := c.Objects(ctx, checkpointBucket)
	return &Checkpoints{c, objects, job + "/"}, err
}

// Within gives those that hold only for one version of the job's inputs.
func (c Checkpoints) Within(inputs string) *Checkpoints {
	c.prefix += inputs + "/"
	return &c
}

// Get gives nil for one that is not there.
func (c *Checkpoints) Get(ctx context.Context, name string) ([]byte, error) {
	data, err := catalog.ReadObject(ctx, c.objects, c.prefix+name)
	if errors.Is(err, catalog.ErrGone) {
		return nil, nil
	}
	return data, err
}

// Put replaces one, all or not at all.
func (c *Checkpoints) Put(ctx context.Context, name string, value []byte) error {
	_, err := c.objects.PutBytes(ctx, c.prefix+name, value)
	return err
}

// Drop deletes the job's, and any other's that are old.
func (c *Checkpoints) Drop(ctx context.Context) error {
	return c.catalog.RemoveObjects(ctx, c.objects, func(o *jetstream.ObjectInfo) bool {
		return catalog.Prefixed(c.prefix)(o) || time.Since(o.ModTime) > checkpointsKept
	})
}
