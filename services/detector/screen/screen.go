package screen

import (
	"cmp"
	"context"
	"slices"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/labels"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/services/detector/trace"
)

const (
	// DefaultHops is how far exposure is followed.
	DefaultHops = 3
	// Batch subjects are best followed together, so that they share pages.
	Batch = 5000
)

// Screener screens against one Illicit.
type Screener struct {
	*trace.Ground
	Settings *Settings
	Illicit  *Illicit
	Hops     int
	Period   trace.Period
	// IllicitOnly leaves out the exposure that raises no risk.
	IllicitOnly bool
	// Price, if set, gives the price of one bitcoin at a time.
	Price func(time int64) (float64, bool)
}

type run struct {
	*Screener
	results []Result
	owners  *trace.Owners
	clock   trace.Clock
}

// Screen works on all the subjects at once. An empty subject has no exposure.
// The results of an address that is named twice share their memory.
func (s *Screener) Screen(ctx context.Context, subjects []Subject) ([]Result, error) {
	var distinct []Subject
	at, first := make([]int, len(subjects)), map[schema.Pos]int{}
	for i, subject := range subjects {
		var known bool
		if at[i], known = first[subject.Address]; !known || subject.Address == 0 {
			at[i], first[subject.Address], distinct = len(distinct), len(distinct), append(distinct, subject)
		}
	}
	results, err := s.screen(ctx, distinct)
	if err != nil {
		return nil, err
	}
	return graph.Column(at, func(i *int) Result { return results[*i] }), nil
}

func (s *Screener) screen(ctx context.Context, subjects []Subject) ([]Result, error) {
	r := &run{Screener: s, results: make([]Result, len(subjects)), owners: s.NewOwners(), clock: trace.Clock{View: s.View}}
	addresses := graph.Column(subjects, func(s *Subject) schema.Pos { return s.Address })
	entities, err := s.Entities(ctx, addresses)
	if err != nil {
		return nil, err
	}
	for i, subject := range subjects {
		r.results[i] = Result{Subject: subject, Entity: entities[i]}
		if err := r.addIllicit(ctx, &r.results[i]); err != nil {
			return nil, err
		}
	}
	received, sent, err := r.coins(ctx, addresses)
	if err != nil {
		return nil, err
	}
	if s.IllicitOnly {
		received, sent = nil, nil
	}
	if err := cmp.Or(r.followInward(ctx, received, false), r.followInward(ctx, sent, true)); err != nil {
		return nil, err
	}
	for i := range r.results {
		slices.SortFunc(r.results[i].Exposure, func(a, b Exposure) int {
			return cmp.Or(cmp.Compare(s.Settings.Risk(&r.results[i], &b), s.Settings.Risk(&r.results[i], &a)), cmp.Compare(b.Value, a.Value), cmp.Compare(a.Category, b.Category), a.Hops-b.Hops)
		})
	}
	return r.results, nil
}

func (r *run) addIllicit(ctx context.Context, result *Result) error {
	touches := slices.Clip(r.Illicit.of(result.Address))
	for _, out := range result.Outputs {
		all := r.Illicit.of(out.Address)
		from, _ := slices.BinarySearchFunc(all, out.Pos, func(t touch, at schema.Pos) int { return cmp.Compare(t.At, at) })
		for ; from < len(all) && all[from].At == out.Pos; from++ {
			if all[from].Link != isKin {
				touches = append(touches, all[from])
			}
		}
	}
	for _, t := range touches {
		in, err := r.clock.Within(ctx, r.Period, t.At)
		if err == nil && (in || result.Outputs != nil || t.Link == isKin) {
			e := Exposure{Category: labels.Categories[t.Category], Sending: !t.At.IsOutput(), Hops: int(t.Hops), Value: t.Amount, At: t.At, Other: t.Origin}
			if t.Dust {
				e.Dust = t.Amount
			}
			if t.Link != noLink {
				result.addLink(t.Link, e)
			} else {
				err = r.add(ctx, result, e)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// add counts one part into the exposure of its category, direction and distance.
func (r *run) add(ctx context.Context, result *Result, part Exposure) error {
	at := slices.IndexFunc(result.Exposure, func(e Exposure) bool {
		return e.Category == part.Category && e.Sending == part.Sending && e.Hops == part.Hops
	})
	if at < 0 {
		at, result.Exposure = len(result.Exposure), append(result.Exposure, Exposure{Category: part.Category, Sending: part.Sending, Hops: part.Hops})
		if r.Price != nil {
			result.Exposure[at].Fiat = new(float64)
		}
	}
	e := &result.Exposure[at]
	if e.Value, e.Dust = e.Value+part.Value, e.Dust+part.Dust; part.Value > e.largest {
		e.largest, e.At, e.Other = part.Value, part.At, part.Other
	}
	if e.Fiat == nil {
		return nil
	}
	time, err := r.clock.Time(ctx, part.At)
	if price, ok := r.Price(time); ok {
		*e.Fiat += price * float64(part.Value) / 1e8
	} else {
		e.Fiat = nil
	}
	return err
}
