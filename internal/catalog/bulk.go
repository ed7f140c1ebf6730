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
	err := c.ensure(ctx, bulkPrefix+name, func() error {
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

// Lease is one process's turn at something. It lapses a minute after its last
// renewal, or when JetStream stops.
type Lease struct {
	kv       jetstream.KeyValue
	name     string
	revision uint64
}

// Lease waits for the turn.
func (c *Catalog) Lease(ctx context.Context, name string) (*Lease, error) {
	kv, err := c.js.CreateOrUpdateKeyValue(ctx, jetstream.KeyValueConfig{
		Bucket: "assay-leases", Storage: jetstream.MemoryStorage, TTL: time.Minute, Replicas: c.replicas,
	})
	if err != nil {
		return nil, err
	}
	for l := (&Lease{kv: kv, name: name}); ; {
		if l.revision, err = kv.Create(ctx, name, nil); !conflict(err) {
			return l, err
		}
		select {
		case <-time.After(50 * time.Millisecond):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// Renew fails if the lease has lapsed.
func (l *Lease) Renew(ctx context.Context) (err error) {
	l.revision, err = l.kv.Update(ctx, l.name, nil, l.revision)
	return err
}

// Release ends the turn, even if ctx has ended.
func (l *Lease) Release(ctx context.Context) {
	if l.revision != 0 {
		_ = l.kv.Delete(context.WithoutCancel(ctx), l.name, jetstream.LastRevision(l.revision)) // or else it lapses
	}
}
