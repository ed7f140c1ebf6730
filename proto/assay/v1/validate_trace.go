package assayv1

import (
	"errors"
	"math"
)

// Limits on traces and screenings.
const (
	MaxTraceOutputs = 20_000_000
	MaxTraceEnds    = 1_000_000
	MaxSubjects     = 100_000
	MaxScreenHops   = 10
)

func period(since, until int64) error {
	if since < 0 || until < 0 || until != 0 && until < since {
		return errors.New("since and until must be from 1970 on, and until not before since")
	}
	return nil
}

func prices(all []*Price) error {
	for i, p := range all {
		if !(p.GetPrice() >= 0) || math.IsInf(p.GetPrice(), 0) || i > 0 && p.GetTime() <= all[i-1].GetTime() {
			return errors.New("prices must not be negative, and must come in order of time")
		}
	}
	return nil
}

// Validate checks the limits' own.
func (l *TraceLimits) Validate() error {
	return errors.Join(
		within("hops", l.GetHops(), 0, math.MaxInt32-1), period(l.GetSince(), l.GetUntil()),
		within("the least amount", l.GetMinSat(), 0, 21e14), within("the most outputs", l.GetMaxOutputs(), 0, MaxTraceOutputs))
}

// Validate checks the request's limits.
func (r *TraceRequest) Validate() error {
	return errors.Join(r.GetLimits().Validate(), within("ends", r.GetEnds(), 0, MaxTraceEnds), prices(r.GetPrices()),
		within("the number of transactions to cross", int64(len(r.GetVia())), 0, MaxSubjects))
}

// Validate checks the request's limits.
func (r *FindPathsRequest) Validate() error {
	return errors.Join(r.GetLimits().Validate(), within("routes", r.GetRoutes(), 0, MaxPage))
}

// Validate checks the request's limits.
func (r *ScreenRequest) Validate() error {
	return errors.Join(
		within("the number of subjects", int64(len(r.GetSubjects())), 1, MaxSubjects), within("hops", r.GetHops(), 0, MaxScreenHops),
		period(r.GetSince(), r.GetUntil()), prices(r.GetPrices()))
}
