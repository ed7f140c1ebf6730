package watch

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/assay-btc/assay/internal/alerts"
	"github.com/assay-btc/assay/internal/graph"
)

// Limits on all watches together.
const (
	MaxWatches   = 1000
	MaxAddresses = 2_000_000
)

// The ways in which an edit is refused.
var (
	ErrTooMany = fmt.Errorf("there may be at most %d watches, of %d addresses in all; one watch can hold many addresses", MaxWatches, MaxAddresses)
	ErrNoWatch = errors.New("there is no such watch; `assay watch list` shows them")
)

// Add starts a watch on sorted addresses, at a block or else after the tip. An
// equal watch is kept, and only an earlier start changes it.
func (r *Reconciler) Add(ctx context.Context, w alerts.Watch, addresses []string, from *int64) (added alerts.Watch, err error) {
	s, err := alerts.Open(ctx, r.Catalog)
	if err != nil {
		return w, err
	}
	if err := s.Define(ctx, &w, addresses); err != nil {
		return w, err
	}
	err = r.edit(ctx, func(h *alerts.Head, watches []alerts.Watch) ([]alerts.Watch, error) {
		_, m, err := r.Catalog.Current(ctx)
		if err != nil {
			return nil, err
		}
		if w.From, w.Created = m.Height()+1, time.Now().Unix(); from != nil {
			w.From, w.Ahead = *from, *from > w.From
		}
		if len(watches) == 0 && !m.Empty() { // the cursor stands still while there are none
			h.Next = w.From
			if h.Chain, err = marks(ctx, &graph.View{Manifest: m, Set: r.Shards}); err != nil {
				return nil, err
			}
		}
		at := slices.IndexFunc(watches, func(other alerts.Watch) bool { return other.ID == w.ID })
		if at < 0 {
			at, watches, h.Unscreened = len(watches), append(watches, w), h.Unscreened || w.Count > 0
		}
		watches[at].From, h.Next = min(watches[at].From, w.From), min(h.Next, w.From)
		total := 0
		for i := range watches {
			total += watches[i].Count
		}
		if added = watches[at]; len(watches) > MaxWatches || total > MaxAddresses {
			return nil, ErrTooMany
		}
		return watches, nil
	})
	return added, err
}

// Remove ends a watch. Its alerts stay as they are.
func (r *Reconciler) Remove(ctx context.Context, id string) (removed alerts.Watch, err error) {
	err = r.edit(ctx, func(_ *alerts.Head, watches []alerts.Watch) ([]alerts.Watch, error) {
		at := slices.IndexFunc(watches, func(w alerts.Watch) bool { return w.ID == id })
		if at < 0 {
			return nil, ErrNoWatch
		}
		removed = watches[at]
		return slices.Delete(watches, at, at+1), nil
	})
	return removed, err
}

func (r *Reconciler) edit(ctx context.Context, change func(*alerts.Head, []alerts.Watch) ([]alerts.Watch, error)) error {
	s, err := r.Store(ctx)
	if errors.Is(err, alerts.ErrUnused) {
		return ErrNoWatch
	} else if err != nil {
		return err
	}
	for {
		h, err := s.Head(ctx)
		if err != nil {
			return err
		}
		watches, err := s.Watches(ctx, h)
		if err == nil {
			watches, err = change(h, watches)
		}
		if err == nil {
			err = s.SetWatches(ctx, h, watches)
		}
		if err == nil {
			err = s.Commit(ctx, h)
		}
		if !errors.Is(err, alerts.ErrOvertaken) {
			return err
		}
	}
}
