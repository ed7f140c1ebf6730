package catalog

import (
	"context"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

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
		if l.revision, err = kv.Create(ctx, name, nil); !Conflict(err) {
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
