package catalog

import (
	"context"
	"errors"

	"github.com/nats-io/nats.go/jetstream"
)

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
	return c.js, c.ensure(ctx, config.Name, func() error {
		_, err := c.js.CreateStream(ctx, config)
		return err
	})
}
