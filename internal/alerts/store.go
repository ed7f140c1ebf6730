// Package alerts keeps watches and the log of their alerts in JetStream. A
// change writes objects and then swaps one key, so the log and the cursor that
// says how far it reaches always agree.
//
//	KV assay-kept-alerts        head: a Head; sent.RECEIVER: a Progress
//	objects assay-kept-alerts   named by their SHA-256, each written once
//
// services/detector/watch decides what is in the log, and package deliver sends it on.
package alerts

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/assay-btc/assay/internal/catalog"
	"github.com/assay-btc/assay/internal/memo"
)

const (
	// Format numbers the layout of the head and of all that it names.
	Format = 1

	bucket  = catalog.KeptPrefix + "alerts"
	headKey = "head"
	// readTimeout ends the read of an object whose server has died under it.
	readTimeout = time.Minute
)

// Head is the one record that is swapped.
type Head struct {
	Format int `json:"format"`
	// Watches names a list of Watch, and is empty if there are none.
	Watches string `json:"watches"`
	Cursor
	// Shelves name lists of the older batches, and Batches are the newest.
	Shelves []Ref `json:"shelves"`
	Batches []Ref `json:"batches"`
	// Retracted names a map from each retracted alert to its last revision.
	Retracted string `json:"retracted"`

	revision uint64
}

// Cursor says what the log is up to date with.
type Cursor struct {
	// Next is the first block that has not been looked at.
	Next int64 `json:"next"`
	// Chain is some blocks of the chain that was looked at, highest first.
	Chain []Mark `json:"chain"`
	// Labels is the version of the labels, and Rules a hash of the graph's settings.
	Labels string `json:"labels"`
	Rules  string `json:"rules"`
	// Unscreened says that a watch's addresses have yet to be screened.
	Unscreened bool `json:"unscreened"`
}

// Mark is a block.
type Mark struct {
	Height int64  `json:"height"`
	Hash   string `json:"hash"`
}

// Store is safe for concurrent use.
type Store struct {
	kv      jetstream.KeyValue
	objects jetstream.ObjectStore
	cache   memo.Cache[string, []byte]
}

// Open binds to the buckets, creating them if they are missing.
func Open(ctx context.Context, c *catalog.Catalog) (s *Store, err error) {
	s = new(Store)
	s.cache.Size = 16
	s.kv, s.objects, err = c.Buckets(ctx, bucket)
	return s, err
}

// ErrUnused is a catalog in which no watch was ever added.
var ErrUnused = errors.New("there never was a watch")

// Existing is Open, but returns ErrUnused in place of creating the buckets.
func Existing(ctx context.Context, c *catalog.Catalog) (*Store, error) {
	if used, err := c.HasBucket(ctx, bucket); !used {
		return nil, cmp.Or(err, ErrUnused)
	}
	return Open(ctx, c)
}

// Head reads the record, which the caller may change and commit.
func (s *Store) Head(ctx context.Context) (*Head, error) {
	value, revision, err := catalog.Value(ctx, s.kv, headKey)
	if err != nil {
		return nil, fmt.Errorf("read the alerts: %w", err)
	}
	h := &Head{revision: revision}
	if revision != 0 {
		err = json.Unmarshal(value, h)
	}
	if h.Format > Format {
		return nil, catalog.Newer("the alerts have", h.Format, Format)
	}
	return h, err
}

// ErrOvertaken refuses a record that another writer has changed since it was read.
var ErrOvertaken = errors.New("another writer has changed the alerts")

// Commit replaces the record that h was read from.
func (s *Store) Commit(ctx context.Context, h *Head) error {
	h.Format = Format
	return s.swap(ctx, headKey, h, &h.revision)
}

func (s *Store) swap(ctx context.Context, key string, value any, revision *uint64) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	next, err := s.kv.Update(ctx, key, data, *revision)
	if catalog.Conflict(err) {
		return ErrOvertaken
	}
	if err == nil {
		*revision = next
	}
	return err
}

func nameOf(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

func (s *Store) put(ctx context.Context, data []byte) (string, error) {
	name := nameOf(data)
	_, err := s.objects.GetInfo(ctx, name) // a second Put would pull the object from under its readers
	if errors.Is(err, jetstream.ErrObjectNotFound) {
		_, err = s.objects.PutBytes(ctx, name, data)
	}
	return name, err
}

func (s *Store) get(ctx context.Context, name string) ([]byte, error) {
	return s.cache.Get(ctx, name, func() ([]byte, error) {
		ctx, cancel := context.WithTimeout(ctx, readTimeout)
		defer cancel()
		data, err := s.objects.GetBytes(ctx, name)
		if err != nil {
			return nil, fmt.Errorf("read the alerts' object %.12s: %w", name, err)
		}
		return data, nil
	})
}

func (s *Store) putJSON(ctx context.Context, value any) (string, error) {
	data, err := json.Marshal(value)
	if err != nil {
		return "", err
	}
	return s.put(ctx, data)
}

// getJSON gives the zero value for the empty name.
func getJSON[T any](ctx context.Context, s *Store, name string) (value T, err error) {
	if name == "" {
		return value, nil
	}
	data, err := s.get(ctx, name)
	if err == nil {
		err = json.Unmarshal(data, &value)
	}
	return value, err
}
