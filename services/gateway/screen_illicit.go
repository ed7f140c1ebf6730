package gateway

import (
	"context"
	"errors"
	"math"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/assay-btc/assay/services/detector/screen"
	"github.com/assay-btc/assay/services/detector/trace"
)

// illicitKey is all that a screen.Illicit depends on, beside the graph.
type illicitKey struct {
	labelsVersion string
	hops          int
	stops         trace.Settings
	dust          int64
}

// These are the coins that may be read near the subjects: while a page loads, and otherwise.
const atOnceCoins, patientCoins = 30_000, 2_000_000

// illicitFor works exposure out near the subjects or, once that has cost about as
// much as it would for everybody, for everybody. Both give the same answers.
// With atOnce it returns screen.ErrTooFar in place of any long wait.
func (q *query) illicitFor(ctx context.Context, s *screen.Screener, subjects []screen.Subject, atOnce bool) (*screen.Illicit, error) {
	t, version := &q.tracing, s.Labels.Version()
	listing, err := t.listing.Get(ctx, version, func() (*screen.Listing, error) { return screen.List(ctx, s.Ground) })
	if err != nil {
		return nil, err
	}
	key := illicitKey{version, s.Hops, s.Settings.Settings, s.Settings.Dust}
	near := func(budget int) (*screen.Illicit, error) {
		x, read, err := listing.Near(ctx, s.Ground, s.Settings, s.Hops, subjects, budget)
		t.nearby.Add(int64(read))
		return x, err
	}
	prepared, few := t.illicit.Has(key), len(subjects) <= screen.FewSubjects
	if atOnce && !prepared {
		return near(atOnceCoins)
	}
	if few && !prepared && t.nearby.Load() < max(patientCoins, q.Counts().Txs/4) {
		if x, err := near(patientCoins); !errors.Is(err, screen.ErrTooFar) {
			return x, err
		}
	}
	all, err := t.illicit.Get(ctx, key, func() (*screen.Illicit, error) { return listing.Prepare(ctx, s.Ground, s.Settings, s.Hops) })
	if !errors.Is(err, screen.ErrTooWide) {
		return all, err
	}
	// Those who can be answered nearby still are, now and from now on.
	if t.nearby.Store(math.MinInt64); few {
		if x, err := near(patientCoins); !errors.Is(err, screen.ErrTooFar) {
			return x, err
		}
	}
	return nil, status.Error(codes.FailedPrecondition, err.Error())
}
