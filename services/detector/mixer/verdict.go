package mixer

import "github.com/assay-btc/assay/internal/schema"

// walker is the state of a chain after some steps. A step costs the same
// however long the chain is.
type walker struct {
	chain                      schema.Chain
	length, anomalies, payouts int
	time                       int64
	slow, fast                 floor
	mixer                      bool
}

// add takes the next step. The verdict changes only at a candidate, because
// anomalies after the last one are no part of the chain.
func (w *walker) add(s *Settings, step *schema.Step) {
	if w.length > 0 {
		gap := step.Time - w.time // block times can go backwards
		w.slow.add(gap, 60*s.MinMedianGap)
		w.fast.add(-gap, -60*s.MaxMedianGap)
	}
	w.length, w.time = w.length+1, step.Time
	if step.Payout == 0 {
		w.anomalies++
		return
	}
	w.payouts++
	w.mixer = w.length >= s.MinLength && w.slow.holds(60*s.MinMedianGap) && w.fast.holds(-60*s.MaxMedianGap)
}

// flagged counts the payouts that the verdict flags.
func (w *walker) flagged() int64 {
	if w.mixer {
		return int64(w.payouts)
	}
	return 0
}

// floor tells whether the median of some values is at least a bound.
type floor struct {
	under, over   int
	highest, next int64 // of the values under the bound; the lowest of the others
}

func (f *floor) add(v, bound int64) {
	if v < bound {
		if f.under++; f.under == 1 || v > f.highest {
			f.highest = v
		}
	} else if f.over++; f.over == 1 || v < f.next {
		f.next = v
	}
}

func (f *floor) holds(bound int64) bool {
	return f.under < f.over || f.under == f.over && f.highest+f.next >= 2*bound
}
