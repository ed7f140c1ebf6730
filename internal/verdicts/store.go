package verdicts

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"sync"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/assay-btc/assay/internal/catalog"
)

// bucket has a Verdict as JSON under each KIND.ID. Reopening writes one too, so
// no key is ever deleted, and a reader needs only the revisions that it lacks.
const bucket = catalog.KeptPrefix + "verdicts"

// Store is safe for concurrent use. Callers must not change a Verdict that it gives.
type Store struct {
	kv jetstream.KeyValue

	mu       sync.Mutex
	revision uint64
	known    map[string]*Verdict
}

// OpenStore binds to the bucket, creating it if it is missing.
func OpenStore(ctx context.Context, c *catalog.Catalog) (*Store, error) {
	kv, err := c.Bucket(ctx, bucket)
	return &Store{kv: kv, known: map[string]*Verdict{}}, err
}

func key(kind, id string) string { return kind + "." + id }

// Put replaces a finding's verdict in one write.
func (s *Store) Put(ctx context.Context, v *Verdict) error {
	v.Format = Format
	value, err := json.Marshal(v)
	if err == nil {
		_, err = s.kv.Put(ctx, key(v.Kind, v.ID), value)
	}
	return err
}

// Refresh reads what any process has put since the last call. Of and All answer from that.
func (s *Store) Refresh(ctx context.Context) error {
	status, err := s.kv.Status(ctx)
	if err != nil {
		return fmt.Errorf("read the verdicts: %w", err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if status.(*jetstream.KeyValueBucketStatus).StreamInfo().State.LastSeq <= s.revision {
		return nil
	}
	return catalog.Entries(ctx, s.kv, ">", func(entry jetstream.KeyValueEntry) error {
		v, err := parse(entry.Value())
		if err != nil {
			return fmt.Errorf("read the verdict %s: %w", entry.Key(), err)
		}
		s.known[entry.Key()], s.revision = v, entry.Revision()
		return nil
	}, jetstream.ResumeFromRevision(s.revision+1))
}

var txid = regexp.MustCompile(`^[0-9a-f]{64}$`)

func parse(value []byte) (*Verdict, error) {
	v := new(Verdict)
	switch err := json.Unmarshal(value, v); {
	case v.Format > Format:
		return nil, catalog.Newer("it has", v.Format, Format)
	case err != nil:
		return nil, err
	case slices.ContainsFunc(v.Txids, func(id string) bool { return !txid.MatchString(id) }):
		return nil, errors.New("one of its txids is damaged")
	}
	return v, nil
}

// Of gives nil for a finding that was never judged.
func (s *Store) Of(kind, id string) *Verdict {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.known[key(kind, id)]
}

// All gives every verdict, in no order.
func (s *Store) All() []*Verdict {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Values(s.known))
}
