package catalog

import (
	"context"
	"errors"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// A bulk stream holds large messages under the subjects NAME.>. No backup
// takes it, and a data folder opens without reading it.
const bulkPrefix = "BULK_"

// Bulk binds to a bulk stream, whose CachedInfo is then fresh. It gives nil for one that was never written to.
func (c *Catalog) Bulk(ctx context.Context, name string) (jetstream.Stream, error) {
	stream, err := c.js.Stream(ctx, bulkPrefix+name)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		return nil, nil
	}
	return stream, err
}

// PutBulk adds a message to a bulk stream, which it creates if need be, and gives its sequence number.
func (c *Catalog) PutBulk(ctx context.Context, name, key string, data []byte) (uint64, error) {
	err := c.ensure(ctx, bulkPrefix+name, func(ctx context.Context) error {
		_, err := c.js.CreateStream(ctx, jetstream.StreamConfig{
			Name: bulkPrefix + name, Subjects: []string{name + ".>"}, Replicas: c.replicas, AllowDirect: true, MaxMsgsPerSubject: 1,
			Duplicates: 100 * time.Millisecond, // the least; JetStream reads at start all that is newer
		})
		return err
	})
	if err != nil {
		return 0, err
	}
	ack, err := c.js.Publish(ctx, name+"."+key, data)
	if err != nil {
		return 0, err
	}
	return ack.Sequence, nil
}
