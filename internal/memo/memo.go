// Package memo keeps the results of slow, deterministic work, such as what a
// server derives from one revision of the graph and one version of the labels.
package memo

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
)

// Cache holds the results for the most recently used keys. The zero value holds one.
type Cache[K comparable, V any] struct {
	// Size is how many results to hold, if more than one.
	Size int

	mu      sync.Mutex
	entries []*entry[K, V] // the latest last
}

type entry[K comparable, V any] struct {
	key   K
	turn  chan struct{} // held while the value is made or read
	made  atomic.Bool
	value V
}

// Get returns the result for a key, calling work if there is none. Callers with
// one key wait for each other, and a failure is not kept.
func (c *Cache[K, V]) Get(ctx context.Context, key K, work func() (V, error)) (value V, err error) {
	e := c.entry(key)
	select {
	case e.turn <- struct{}{}:
		defer func() { <-e.turn }()
	case <-ctx.Done():
		return value, ctx.Err()
	}
	if !e.made.Load() {
		if value, err = work(); err != nil {
			return value, err
		}
		e.value = value
		e.made.Store(true)
	}
	return e.value, nil
}

// Has reports whether Get would answer at once.
func (c *Cache[K, V]) Has(key K) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.ContainsFunc(c.entries, func(e *entry[K, V]) bool { return e.key == key && e.made.Load() })
}

func (c *Cache[K, V]) entry(key K) *entry[K, V] {
	c.mu.Lock()
	defer c.mu.Unlock()
	var e *entry[K, V]
	if at := slices.IndexFunc(c.entries, func(e *entry[K, V]) bool { return e.key == key }); at >= 0 {
		e = c.entries[at]
		c.entries = slices.Delete(c.entries, at, at+1)
	} else {
		e = &entry[K, V]{key: key, turn: make(chan struct{}, 1)}
	}
	c.entries = append(c.entries, e)
	c.entries = slices.Delete(c.entries, 0, max(0, len(c.entries)-max(c.Size, 1)))
	return e
}
