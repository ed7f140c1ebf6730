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

// Subject is an address, or else some outputs that are screened as one deposit.
type Subject struct {
	Address schema.Pos
	Outputs []schema.Output
}

// Exposure is the value that a subject had from, or gave to, one category at one distance.
type Exposure struct {
	Category labels.Category
	Sending  bool
	Hops     int // 1 is direct
	Value    int64
	// Dust is the part of Value that came in outputs too small to count.
	Dust int64
	// Fiat is nil unless there is a price for every part.
	Fiat *float64
	// At is the subject's own input or output with the largest part, and Other
	// the address at the far end of that, if there is one.
	At, Other schema.Pos
	// The caller fills in these, which name At and Other.
	Txid         string
	Counterparty *string
	Label        *labels.Label

	largest int64
}

// Direction is receiving or sending.
func (e *Exposure) Direction() string {
	if e.Sending {
		return "sending"
	}
	return "receiving"
}

// Result is a subject's exposure.
type Result struct {
	Subject
	Entity schema.Pos
	// Received and Sent are within the period.
	Received, Sent int64
	Exposure       []Exposure
	Links          []Link
	// Idle says that it has no transaction within the period.
	Idle bool
	// Recent says that only the newest transactions were followed to owners that are not illicit.
	Recent bool
}

// Screener screens against one Illicit.
type Screener struct {
	*trace.Ground
	Settings *Settings
	Illicit  *Illicit
	Hops     int
	Period   trace.Period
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

// coins sums what each subject received and sent, and gives the coins to follow inward.
func (r *run) coins(ctx context.Context, addresses []schema.Pos) (received, sent []trace.Parcel, err error) {
	txs, err := r.ownTxs(ctx, addresses)
	if err != nil {
		return nil, nil, err
	}
	subjects, oldest := map[schema.Pos]int{}, make([]schema.Pos, len(addresses))
	for i := range r.results {
		result := &r.results[i]
		for o := range result.Outputs {
			out := &result.Outputs[o]
			result.Received, received = result.Received+out.Value, append(received, trace.Parcel{Coin: trace.OutputCoin(out), Amount: out.Value, Tag: i, Origin: out.Pos})
		}
		if len(txs[i]) > 0 {
			subjects[result.Address] = i
		}
		result.Idle = result.Address != 0 && len(txs[i]) == 0
		if result.Recent = len(txs[i]) > RecentTxs; result.Recent {
			oldest[i] = txs[i][len(txs[i])-RecentTxs]
		}
	}
	var failed error
	err = r.EachCoin(ctx, slices.Concat(txs...), func(a schema.Pos) bool { _, ok := subjects[a]; return ok }, func(tx schema.Pos, coin trace.Coin, isOutput bool) {
		at, parcels := coin.Input, &sent
		if isOutput {
			at, parcels = coin.Output, &received
		}
		in, err := r.clock.Within(ctx, r.Period, at)
		failed = cmp.Or(failed, err)
		i := subjects[coin.Address]
		if in && tx >= oldest[i] {
			*parcels = append(*parcels, trace.Parcel{Coin: coin, Amount: coin.Value, Tag: i, Origin: at})
		}
		if result := &r.results[i]; in && r.Period != (trace.Period{}) && isOutput {
			result.Received += coin.Value
		} else if in && r.Period != (trace.Period{}) {
			result.Sent += coin.Value
		}
	})
	return received, sent, cmp.Or(err, failed)
}

// ownTxs lists the transactions to read. Over all time, stored totals spare
// reading a busy address's older ones.
func (r *run) ownTxs(ctx context.Context, addresses []schema.Pos) ([][]schema.Pos, error) {
	if r.Period != (trace.Period{}) {
		return r.TxsOf(ctx, addresses, r.Period)
	}
	totals, err := r.Totals(ctx, addresses)
	if err != nil {
		return nil, err
	}
	for i, t := range totals {
		r.results[i].Received, r.results[i].Sent = t.Received, t.Sent
	}
	return r.Touching(ctx, addresses, graph.Everything, RecentTxs+1)
}
