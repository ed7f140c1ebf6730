package alerts

import (
	"context"
	"encoding/json"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/assay-btc/assay/internal/catalog"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

const progressPrefix = "sent."

// Progress is how far a receiver has been served.
type Progress struct {
	// Sequence and Event are those of the last event that it took.
	Sequence int64  `json:"sequence"`
	Event    string `json:"event"`
	// No process but Holder delivers before Until, in Unix seconds.
	Holder string `json:"holder"`
	Until  int64  `json:"until"`
	// Problem is why the latest try failed.
	Problem string `json:"problem"`

	key      string
	revision uint64
}

// Progress reads a receiver's. Only a hash of its URL is stored.
func (s *Store) Progress(ctx context.Context, url string) (*Progress, error) {
	p := &Progress{key: progressPrefix + nameOf([]byte(url))}
	value, revision, err := catalog.Value(ctx, s.kv, p.key)
	if p.revision = revision; revision != 0 {
		err = json.Unmarshal(value, p)
	}
	return p, err
}

// Resume sets p back to the start if the log, which a restore may have
// replaced, does not have its last event in its place.
func (s *Store) Resume(ctx context.Context, h *Head, p *Progress) error {
	var there string
	err := s.After(ctx, h, p.Sequence-1, func(a *assayv1.Alert) bool { there = a.GetId(); return false })
	if err == nil && there != p.Event {
		p.Sequence, p.Event = 0, ""
	}
	return err
}

// Save replaces the record that p was read from, or returns ErrOvertaken.
func (s *Store) Save(ctx context.Context, p *Progress) error {
	return s.swap(ctx, p.key, p, &p.revision)
}

// Problems lists those of the receivers that were tried since a time.
func (s *Store) Problems(ctx context.Context, since int64) (problems []string, err error) {
	err = catalog.Entries(ctx, s.kv, progressPrefix+"*", func(entry jetstream.KeyValueEntry) error {
		var p Progress
		err := json.Unmarshal(entry.Value(), &p)
		if p.Problem != "" && entry.Created().Unix() >= since {
			problems = append(problems, p.Problem)
		}
		return err
	})
	return problems, err
}
