package catalog

import (
	"context"
	"errors"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// Value reads a key. The revision is 0 for one that is missing, or that no bucket could have.
func Value(ctx context.Context, kv jetstream.KeyValue, key string) (value []byte, revision uint64, err error) {
	entry, err := kv.Get(ctx, key)
	if errors.Is(err, jetstream.ErrKeyNotFound) || errors.Is(err, jetstream.ErrInvalidKey) {
		return nil, 0, nil
	}
	if err != nil {
		return nil, 0, err
	}
	return entry.Value(), entry.Revision(), nil
}

// Swap replaces a key's value by what change makes of it, which is given nil
// for a missing key and is called again if another writer came between.
func Swap(ctx context.Context, kv jetstream.KeyValue, key string, change func(old []byte) ([]byte, error)) error {
	for {
		old, revision, err := Value(ctx, kv, key)
		if err != nil {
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
		if !Conflict(err) {
			return err
		}
	}
}

// Conflict reports whether a write was refused because another came first.
func Conflict(err error) bool {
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

// stop also drains the watcher, whose sender would otherwise block for ever.
func stop(w jetstream.KeyWatcher) {
	_ = w.Stop() // it fails only if the watcher has already ended
	go func() {
		for range w.Updates() {
		}
	}()
}
