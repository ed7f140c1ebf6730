package alerts

import (
	"context"
	"fmt"
)

// The kinds of alert.
const (
	Payment  = "payment"
	Category = "category"
	Mixer    = "mixer"
	Exposure = "exposure"
)

// Kinds lists them. Their order is part of the stored format.
var Kinds = []string{Payment, Category, Mixer, Exposure}

// Watch is addresses, a rule, or addresses narrowed by a rule.
type Watch struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Addresses names a sorted list of Count addresses, of which Sample is the first few.
	Addresses string   `json:"addresses"`
	Count     int      `json:"count"`
	Sample    []string `json:"sample"`
	Entity    bool     `json:"entity"`
	Category  string   `json:"category"`
	Mixer     bool     `json:"mixer"`
	MinSat    int64    `json:"min_sat"`
	// From is the first block that it covers. A reorg below it lowers it, unless
	// it was set Ahead of the graph.
	From    int64 `json:"from"`
	Ahead   bool  `json:"ahead"`
	Created int64 `json:"created"`
}

// Kind is that of the alerts that transactions raise.
func (w *Watch) Kind() string {
	switch {
	case w.Mixer:
		return Mixer
	case w.Category != "":
		return Category
	}
	return Payment
}

const sampleSize = 10

// Define stores a watch's sorted addresses, and gives it the id that equal watches share.
func (s *Store) Define(ctx context.Context, w *Watch, addresses []string) (err error) {
	if w.Count = len(addresses); w.Count > 0 {
		w.Sample = addresses[:min(w.Count, sampleSize)]
		w.Addresses, err = s.putJSON(ctx, addresses)
	}
	w.ID = "w" + nameOf(fmt.Appendf(nil, "%q %q %t %q %t %d", w.Name, w.Addresses, w.Entity, w.Category, w.Mixer, w.MinSat))[:12]
	return err
}

// Addresses reads all of a watch's.
func (s *Store) Addresses(ctx context.Context, w *Watch) ([]string, error) {
	return getJSON[[]string](ctx, s, w.Addresses)
}

// Watches reads the watches, oldest first.
func (s *Store) Watches(ctx context.Context, h *Head) ([]Watch, error) {
	return getJSON[[]Watch](ctx, s, h.Watches)
}

// SetWatches changes h, which has yet to be committed.
func (s *Store) SetWatches(ctx context.Context, h *Head, watches []Watch) (err error) {
	if h.Watches = ""; len(watches) > 0 {
		h.Watches, err = s.putJSON(ctx, watches)
	}
	return err
}
