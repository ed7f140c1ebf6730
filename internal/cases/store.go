// Package cases stores investigators' cases. Each is one value, so that a save,
// and a backup of it, is whole or not there.
//
//	KV assay-kept-cases   case-DATE-TIME-RANDOM: a StoredCase
package cases

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/assay-btc/assay/internal/catalog"
	"github.com/assay-btc/assay/internal/words"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

var errNoCase = status.Error(codes.NotFound, "there is no such case, or it has been removed; `assay cases list` shows them")

// Store is safe for concurrent use, by several processes too.
type Store struct{ kv jetstream.KeyValue }

// Open binds to the bucket, creating it if it is missing.
func Open(ctx context.Context, c *catalog.Catalog) (*Store, error) {
	kv, err := c.Bucket(ctx, catalog.KeptPrefix+"cases")
	return &Store{kv}, err
}

// Save stores a new case if c has no id, and else replaces the one of c's version.
// That keeps its trace and drawing if c has none.
func (s *Store) Save(ctx context.Context, c *assayv1.Case) (saved *assayv1.Case, err error) {
	now, id := time.Now().UTC(), c.GetId()
	if id == "" {
		id = now.Format("case-20060102-150405-") + strings.ToLower(rand.Text()[:6])
	}
	err = catalog.Swap(ctx, s.kv, id, func(value []byte) (_ []byte, err error) {
		old := &assayv1.Case{Created: now.Unix(), CreatedBy: c.GetSavedBy()}
		if value == nil && c.GetId() != "" {
			return nil, errNoCase
		} else if value != nil {
			if old, err = decode(value, c.GetDrawing() == nil); err != nil {
				return nil, err
			}
			if old.Version != c.GetVersion() {
				return nil, status.Errorf(codes.Aborted, "%s saved this case at %s, after you opened it, so nothing was overwritten; open it again, or save yours as a new case",
					words.Plain(old.SavedBy), words.When(old.Saved))
			}
		}
		saved = proto.CloneOf(c)
		saved.Id, saved.Version, saved.Saved, saved.Created, saved.CreatedBy = id, old.Version+1, now.Unix(), old.Created, old.CreatedBy
		if saved.Drawing == nil {
			saved.Trace, saved.Drawing = old.Trace, old.Drawing
		}
		return encode(saved)
	})
	return saved, err
}

// Get reads a whole case.
func (s *Store) Get(ctx context.Context, id string) (*assayv1.Case, error) {
	return s.get(ctx, id, true)
}

func (s *Store) get(ctx context.Context, id string, withDrawing bool) (*assayv1.Case, error) {
	value, revision, err := catalog.Value(ctx, s.kv, id)
	if revision == 0 {
		return nil, cmp.Or(err, errNoCase)
	}
	return decode(value, withDrawing)
}

// List gives cases without their notes and drawings, newest first, from the id
// from if that is not empty. Next is the id that follows them, if any does.
func (s *Store) List(ctx context.Context, from string, limit int) (page []*assayv1.Case, next string, err error) {
	ids, err := s.kv.Keys(ctx)
	if err != nil && !errors.Is(err, jetstream.ErrNoKeysFound) {
		return nil, "", err
	}
	slices.Sort(ids)
	for _, id := range slices.Backward(ids) {
		if from != "" && id > from {
			continue
		}
		if len(page) == limit {
			return page, id, nil
		}
		if c, err := s.get(ctx, id, false); err == nil {
			c.Notes, c.NodeNotes = "", nil
			page = append(page, c)
		} else if !errors.Is(err, errNoCase) {
			return nil, "", err
		}
	}
	return page, "", nil
}

// Remove deletes a case, and returns it.
func (s *Store) Remove(ctx context.Context, id string) (*assayv1.Case, error) {
	c, err := s.Get(ctx, id)
	if err != nil {
		return nil, err
	}
	return c, s.kv.Purge(ctx, id)
}
