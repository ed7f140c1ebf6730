package catalog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// Bucket binds to a KV bucket, or creates it.
func (c *Catalog) Bucket(ctx context.Context, name string) (jetstream.KeyValue, error) {
	err := c.ensure(ctx, "KV_"+name, func(ctx context.Context) error {
		_, err := c.js.CreateKeyValue(ctx, jetstream.KeyValueConfig{Bucket: name, Replicas: c.replicas})
		return err
	})
	if err != nil {
		return nil, err
	}
	return c.js.KeyValue(ctx, name)
}

// Objects binds to an object store, or creates it.
func (c *Catalog) Objects(ctx context.Context, name string) (jetstream.ObjectStore, error) {
	err := c.ensure(ctx, "OBJ_"+name, func(ctx context.Context) error {
		_, err := c.js.CreateObjectStore(ctx, jetstream.ObjectStoreConfig{Bucket: name, Replicas: c.replicas})
		return err
	})
	if err != nil {
		return nil, err
	}
	return c.js.ObjectStore(ctx, name)
}

// Buckets binds to the KV bucket and the object store that share a name, or creates them.
func (c *Catalog) Buckets(ctx context.Context, name string) (kv jetstream.KeyValue, objects jetstream.ObjectStore, err error) {
	if kv, err = c.Bucket(ctx, name); err == nil {
		objects, err = c.Objects(ctx, name)
	}
	return kv, objects, err
}

// HasBucket reports whether a KV bucket exists.
func (c *Catalog) HasBucket(ctx context.Context, name string) (bool, error) {
	_, err := c.js.KeyValue(ctx, name)
	if errors.Is(err, jetstream.ErrBucketNotFound) {
		return false, nil
	}
	return err == nil, err
}

// Stream creates a stream if it is missing, and returns what publishes to it.
func (c *Catalog) Stream(ctx context.Context, config jetstream.StreamConfig) (jetstream.Publisher, error) {
	config.Replicas = c.replicas
	return c.js, c.ensure(ctx, config.Name, func(ctx context.Context) error {
		_, err := c.js.CreateStream(ctx, config)
		return err
	})
}

// ensure creates a stream if it is missing, and has only its leader answer
// reads. By default any replica may, with a value that has since been replaced.
//
// NATS may leave a request unanswered while another process creates the same stream.
// A caller's long deadline would then be waited out, so the first tries have short ones.
func (c *Catalog) ensure(ctx context.Context, name string, create func(context.Context) error) error {
	for _, patience := range []time.Duration{5 * time.Second, 10 * time.Second} {
		try, cancel := context.WithTimeout(ctx, patience)
		err := c.tryEnsure(try, name, create)
		if cancel(); ctx.Err() != nil || !errors.Is(err, context.DeadlineExceeded) {
			return err
		}
	}
	return c.tryEnsure(ctx, name, create)
}

func (c *Catalog) tryEnsure(ctx context.Context, name string, create func(context.Context) error) error {
	stream, err := c.js.Stream(ctx, name)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		created := create(ctx) // another process may be first
		if stream, err = c.js.Stream(ctx, name); err != nil {
			err = cmp.Or(ctx.Err(), created, err)
		}
	}
	if err == nil {
		if config := stream.CachedInfo().Config; config.AllowDirect && config.Replicas > 1 {
			config.AllowDirect = false
			_, err = c.js.UpdateStream(ctx, config)
		}
	}
	if err != nil {
		return fmt.Errorf("open %s: %w", name, err)
	}
	return nil
}
