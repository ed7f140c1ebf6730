package alerts

import (
	"context"
	"slices"

	"google.golang.org/protobuf/proto"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

const (
	batchSize = 5000 // events
	shelfSize = 256  // batches
)

// Ref names a batch or a shelf, with what a reader needs to pass it over.
type Ref struct {
	Object string `json:"object"`
	// Last is the sequence of its last event.
	Last int64 `json:"last"`
	// Ends is, for each of Kinds, one more than the highest block at which an
	// event puts an alert or from which it takes one. It is 0 without events.
	Ends [4]int64 `json:"ends"`
}

// Newest is the batch or shelf with the newest event, or the zero Ref.
func (h *Head) Newest() Ref {
	for _, refs := range [][]Ref{h.Batches, h.Shelves} {
		if len(refs) > 0 {
			return refs[len(refs)-1]
		}
	}
	return Ref{}
}

// Last is the sequence of the newest event, or 0.
func (h *Head) Last() int64 { return h.Newest().Last }

// change is an event, with the height at which its alert stood before.
type change struct {
	*assayv1.Alert
	left int64
}

func (s *Store) append(ctx context.Context, h *Head, changes []change) error {
	for some := range slices.Chunk(changes, batchSize) {
		ref, batch := Ref{Last: h.Last()}, new(assayv1.AlertBatch)
		for _, c := range some {
			ref.Last++
			end := &ref.Ends[slices.Index(Kinds, c.GetKind())]
			c.Sequence, *end = ref.Last, max(*end, c.GetHeight()+1, c.left+1)
			batch.Alerts = append(batch.Alerts, c.Alert)
		}
		data, err := proto.Marshal(batch)
		if err == nil {
			ref.Object, err = s.put(ctx, data)
		}
		if h.Batches = append(h.Batches, ref); err == nil && len(h.Batches) == shelfSize {
			err = s.shelve(ctx, h)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) shelve(ctx context.Context, h *Head) (err error) {
	shelf := Ref{Last: h.Last()}
	for _, ref := range h.Batches {
		for kind, end := range ref.Ends {
			shelf.Ends[kind] = max(shelf.Ends[kind], end)
		}
	}
	shelf.Object, err = s.putJSON(ctx, h.Batches)
	h.Shelves, h.Batches = append(h.Shelves, shelf), nil
	return err
}

// each hands use the events of the wanted batches, in order, until it returns false.
func (s *Store) each(ctx context.Context, h *Head, wanted func(*Ref) bool, use func(*assayv1.Alert) bool) (err error) {
	for n := 0; n <= len(h.Shelves); n++ {
		refs := h.Batches
		if n < len(h.Shelves) {
			if !wanted(&h.Shelves[n]) {
				continue
			}
			if refs, err = getJSON[[]Ref](ctx, s, h.Shelves[n].Object); err != nil {
				return err
			}
		}
		for i := range refs {
			if !wanted(&refs[i]) {
				continue
			}
			data, err := s.get(ctx, refs[i].Object)
			if err != nil {
				return err
			}
			batch := new(assayv1.AlertBatch)
			if err := proto.Unmarshal(data, batch); err != nil {
				return err
			}
			for _, a := range batch.GetAlerts() {
				if !use(a) {
					return nil
				}
			}
		}
	}
	return nil
}

// After hands use the events after a sequence, in order, until it returns false.
func (s *Store) After(ctx context.Context, h *Head, sequence int64, use func(*assayv1.Alert) bool) error {
	return s.each(ctx, h, func(r *Ref) bool { return r.Last > sequence }, func(a *assayv1.Alert) bool { return a.GetSequence() <= sequence || use(a) })
}

// Standing gives the latest event of each alert that is not retracted, whose
// kind is in from, and whose height is at least the kind's there. It reads only
// the batches that reach so high.
func (s *Store) Standing(ctx context.Context, h *Head, from map[string]int64) (map[string]*assayv1.Alert, error) {
	standing := map[string]*assayv1.Alert{}
	reaches := func(r *Ref) bool {
		for kind, height := range from {
			if r.Ends[slices.Index(Kinds, kind)] > height {
				return true
			}
		}
		return false
	}
	return standing, s.each(ctx, h, reaches, func(a *assayv1.Alert) bool {
		if height, asked := from[a.GetKind()]; asked && a.GetHeight() >= height && a.GetEvent() != Retracted {
			standing[a.GetAlertId()] = a
		} else {
			delete(standing, a.GetAlertId())
		}
		return true
	})
}
