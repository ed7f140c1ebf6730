// Package catalog keeps in JetStream what says which data counts: the
// published manifest, the build in progress, its committed tasks, and the jobs.
//
//	KV assay-catalog      state: the one record that is swapped; job.ID: a job
//	KV assay-tasks        BUILD.STAGE.N: a committed result; BUILD.STAGE.N.failed
//	objects assay-plans   manifest/ID, build/ID and input/ID, each written once
package catalog

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/assay-btc/assay/internal/build"
	"github.com/assay-btc/assay/internal/memo"
)

// Catalog is safe for concurrent use.
type Catalog struct {
	kv, tasks jetstream.KeyValue
	plans     jetstream.ObjectStore
	js        jetstream.JetStream
	replicas  int
	plan      memo.Cache[string, build.Build]
	manifest  atomic.Pointer[namedManifest]
}

// ErrGone is an object that a sweep has removed.
var ErrGone = errors.New("it is no longer in the catalog")

// Open binds to the buckets, creating with this many replicas those that are missing.
func Open(ctx context.Context, js jetstream.JetStream, replicas int) (*Catalog, error) {
	c := &Catalog{js: js, replicas: replicas}
	var err error
	if c.kv, err = c.Bucket(ctx, "assay-catalog"); err != nil {
		return nil, err
	}
	if c.tasks, err = c.Bucket(ctx, "assay-tasks"); err != nil {
		return nil, err
	}
	c.plans, err = c.Objects(ctx, "assay-plans")
	return c, err
}

// Bucket binds to a KV bucket, or creates it.
func (c *Catalog) Bucket(ctx context.Context, name string) (jetstream.KeyValue, error) {
	err := c.ensure(ctx, "KV_"+name, func() error {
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
	err := c.ensure(ctx, "OBJ_"+name, func() error {
		_, err := c.js.CreateObjectStore(ctx, jetstream.ObjectStoreConfig{Bucket: name, Replicas: c.replicas})
		return err
	})
	if err != nil {
		return nil, err
	}
	return c.js.ObjectStore(ctx, name)
}

// ensure creates a stream if it is missing, and has only its leader answer
// reads. By default any replica may, with a value that has since been replaced.
func (c *Catalog) ensure(ctx context.Context, name string, create func() error) error {
	stream, err := c.js.Stream(ctx, name)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		created := create() // another process may be first
		if stream, err = c.js.Stream(ctx, name); err != nil {
			err = cmp.Or(created, err)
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

// Swap replaces a key's value by what change makes of it, which is given nil
// for a missing key and is called again if another writer came between.
func Swap(ctx context.Context, kv jetstream.KeyValue, key string, change func(old []byte) ([]byte, error)) error {
	for {
		var old []byte
		var revision uint64
		if entry, err := kv.Get(ctx, key); err == nil {
			old, revision = entry.Value(), entry.Revision()
		} else if !errors.Is(err, jetstream.ErrKeyNotFound) {
			return err
		}
		value, err := change(old)
		if err != nil {
			return err
		}
		if revision == 0 {
			_, err = kv.Create(ctx, key, value)
		} else {
			_, err = kv.Update(ctx, key, value, revision)
		}
		if !conflict(err) {
			return err
		}
	}
}

func conflict(err error) bool {
	return errors.Is(err, jetstream.ErrKeyExists) || errors.Is(err, jetstream.ErrKeyRevisionMismatch)
}

// Entries calls use with each entry whose key matches a pattern.
func Entries(ctx context.Context, kv jetstream.KeyValue, pattern string, use func(jetstream.KeyValueEntry) error, options ...jetstream.WatchOpt) error {
	watcher, err := kv.Watch(ctx, pattern, append(options, jetstream.IgnoreDeletes())...)
	if err != nil {
		return err
	}
	defer stop(watcher)
	return initial(watcher, use)
}

// initial calls use with the entries that were there when a watch began.
func initial(watcher jetstream.KeyWatcher, use func(jetstream.KeyValueEntry) error) error {
	for {
		select {
		case entry, open := <-watcher.Updates():
			if !open {
				return errWatchEnded
			} else if entry == nil {
				return nil
			} else if err := use(entry); err != nil {
				return err
			}
		case <-time.After(readTimeout):
			return errWatchEnded
		}
	}
}

// readTimeout ends a read of many messages whose server has died under it.
const readTimeout = 20 * time.Second

var errWatchEnded = errors.New("the catalog stopped answering")

// Unreachable reports whether an error is one that JetStream gives while it
// elects a leader. It may also leave a request to time out.
func Unreachable(err error) bool {
	refusal := new(jetstream.APIError)
	return errors.As(err, &refusal) && refusal.Code == http.StatusServiceUnavailable ||
		errors.Is(err, nats.ErrNoResponders) || errors.Is(err, jetstream.ErrNoStreamResponse) || errors.Is(err, nats.ErrTimeout) || errors.Is(err, errWatchEnded)
}

// stop also drains the watcher, whose sender would otherwise block for ever.
func stop(w jetstream.KeyWatcher) {
	_ = w.Stop() // it fails only if the watcher has already ended
	go func() {
		for range w.Updates() {
		}
	}()
}

func (c *Catalog) getJSON(ctx context.Context, name string, into any) error {
	data, err := ReadObject(ctx, c.plans, name)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}

func (c *Catalog) putJSON(ctx context.Context, name string, value any) error {
	data, err := json.Marshal(value)
	if err == nil {
		_, err = c.plans.PutBytes(ctx, name, data)
	}
	return err
}
