package trace

import (
	"context"
	"slices"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/table"
	"github.com/assay-btc/assay/services/detector/taint"
)

// Options say how to follow funds, and how far.
type Options struct {
	Policy   taint.Policy
	Backward bool
	// Hops is the most transactions from a start, by the shortest way; 0 for any.
	Hops int32
	// No transaction outside Period is crossed.
	Period Period
	// Taint below MinTaint is not followed.
	MinTaint int64
	// MaxOutputs bounds the coins that are followed.
	MaxOutputs int64
	// Through lists the stops to pass.
	Through []Reason
	// Targets, if not nil, are addresses at which the trace ends, and to which it keeps the routes.
	Targets map[schema.Pos]bool
	// Gate, if not nil, is asked before a transaction is crossed, with the coins that have come
	// to it. It gives 0, or the reason to end them all there.
	Gate func(tx *schema.Transaction, coins []Coin) Reason
	// Watch, if not nil, is told of each coin that enters or leaves a transaction that is crossed.
	Watch func(Move)
}

// Move is taint that enters a transaction with a coin, or leaves it with one,
// in the direction of the trace.
type Move struct {
	Coin
	Tx     schema.Pos
	Taint  int64
	Hops   int32
	Leaves bool
}

// End is a coin at which a trace ends.
type End struct {
	Coin
	Taint  int64
	Hops   int32
	Reason Reason
	// Next is the transaction that was not crossed, or 0 if the coin is the reason.
	Next schema.Pos

	route int32
}

// Result is a whole trace. Apart from poison, Start is Fees plus the taint at the ends.
type Result struct {
	Start, Fees int64
	Ends        []End
	// Outputs and Txs count what was followed. Estimated counts the
	// transactions with inputs of unknown value, whose fee was taken for the lowest possible.
	Outputs, Txs, Estimated int64

	steps []Step
}

type tracer struct {
	*frontier
	Options
	Result
	clock    Clock
	starts   map[schema.Pos]bool
	crossing crossing
	slices   int64 // carried so far
}

// slicesPerOutput, times MaxOutputs, bounds the work of an ordered policy, which
// carries each separate stretch of a coin across every later transaction.
const slicesPerOutput = 200

// Trace follows some distinct coins, each wholly tainted, to their ends. Taint that
// flows from one of them into another counts once.
func (g *Ground) Trace(ctx context.Context, starts []Coin, o Options) (*Result, error) {
	t := &tracer{frontier: newFrontier(g, o.Backward), Options: o, clock: Clock{View: g.View}, starts: map[schema.Pos]bool{}}
	for _, coin := range starts {
		if coin.Value > 0 {
			t.starts[coin.id()], t.Start = true, t.Start+coin.Value
			t.reach(held{Coin: coin, Stain: o.Policy.Whole(coin.Value), route: noStep})
		}
	}
	var coins []held
	for t.more() {
		if t.Outputs >= o.MaxOutputs || t.slices >= slicesPerOutput*o.MaxOutputs {
			t.end(t.current.pop(), SizeLimit, 0)
			continue
		}
		var m meeting
		var err error
		if coins, m, err = t.take(ctx, coins[:0]); err == nil {
			err = t.cross(ctx, coins, m)
		}
		if err != nil {
			return nil, err
		}
	}
	return &t.Result, t.nameServices(ctx)
}

func (t *tracer) end(h held, reason Reason, next schema.Pos) {
	t.Ends = append(table.Grow(t.Ends, 1), End{Coin: h.Coin, Taint: h.Amount, Hops: h.hops, Reason: reason, Next: next, route: h.route})
}

func (t *tracer) reach(h held) {
	t.Outputs, t.slices = t.Outputs+1, t.slices+int64(len(h.Slices))
	switch next := h.Next(t.Backward); {
	case h.hops > 0 && t.Targets[h.Address]:
		t.end(h, Target, 0)
	case next == 0 && t.Backward:
		t.end(h, BeforeGraph, 0)
	case next == 0 && h.Address == 0:
		t.end(h, Unspendable, 0)
	case next == 0:
		t.end(h, Unspent, 0)
	case t.Hops > 0 && h.hops >= t.Hops:
		t.end(h, HopLimit, 0)
	case h.Amount < t.MinTaint:
		t.end(h, AmountLimit, 0)
	default:
		t.push(h)
	}
}

func (t *tracer) stopsAt(r Reason) bool { return r != goesOn && !slices.Contains(t.Through, r) }

// barrier says why no coin goes through a transaction, if none does.
func (t *tracer) barrier(ctx context.Context, m meeting) (Reason, error) {
	if in, err := t.clock.Within(ctx, t.Period, m.tx.Pos); !in || err != nil {
		return TimeLimit, err
	}
	if stop := t.stop(m.tx, m.coinJoin); t.stopsAt(stop) {
		return stop, nil
	}
	if t.crossing.load(m.tx, t.Backward); t.crossing.unknown >= 0 && t.Policy.Ordered() {
		return UnknownInputs, nil
	}
	return goesOn, nil
}

func (t *tracer) cross(ctx context.Context, coins []held, m meeting) error {
	barrier, err := t.barrier(ctx, m)
	if err != nil {
		return err
	}
	if barrier == goesOn && t.Gate != nil {
		barrier = t.Gate(m.tx, graph.Column(coins, func(h *held) Coin { return h.Coin }))
	}
	var largest *held
	hops := int32(-1)
	for i := range coins {
		h, reason, next := &coins[i], barrier, m.tx.Pos
		// A mixer's own addresses may be labelled too, but only its stop has candidates.
		if h.hops > 0 && reason != Mixer && (t.stopsAt(Service) || t.stopsAt(UnnamedService)) {
			owner, err := t.owner(ctx, h.Address)
			if err != nil {
				return err
			}
			if t.stopsAt(owner.Stop) {
				reason, next = owner.Stop, 0
			}
		}
		if reason != goesOn {
			t.end(*h, reason, next)
			continue
		}
		*t.crossing.arrival(h.Next(t.Backward)) = h.Stain
		if t.Watch != nil {
			t.Watch(Move{h.Coin, m.tx.Pos, h.Amount, h.hops, false})
		}
		if largest == nil || h.Amount > largest.Amount {
			largest = h
		}
		if hops < 0 || h.hops < hops {
			hops = h.hops
		}
	}
	if largest == nil {
		return nil
	}
	if t.Txs++; t.crossing.unknown >= 0 {
		t.Estimated++
	}
	route := t.step(m.tx.Pos, largest)
	t.Fees += t.crossing.cross(t.Policy, func(coin Coin, stain taint.Stain) {
		if t.Watch != nil {
			t.Watch(Move{coin, m.tx.Pos, stain.Amount, hops + 1, true})
		}
		if !t.starts[coin.id()] {
			t.reach(held{coin, stain, hops + 1, route})
		} else if t.Policy != taint.Poison {
			t.Start -= stain.Amount
		}
	})
	return ctx.Err()
}

// nameServices gives the coins that ended for another reason, but lie with a
// service, that as their reason: the trace would end there in any case.
func (t *tracer) nameServices(ctx context.Context) error {
	if !t.stopsAt(Service) && !t.stopsAt(UnnamedService) {
		return nil
	}
	var ends []*End
	for i := range t.Ends {
		if e := &t.Ends[i]; e.Hops > 0 && e.Next == 0 && e.Address != 0 && (e.Reason == Unspent || e.Reason.Open()) {
			ends = append(ends, e)
		}
	}
	for some := range slices.Chunk(ends, batch) {
		if err := t.Learn(ctx, graph.Column(some, func(e **End) schema.Pos { return (*e).Address })); err != nil {
			return err
		}
		for _, e := range some {
			if owner, _ := t.Of(e.Address); t.stopsAt(owner.Stop) {
				e.Reason = owner.Stop
			}
		}
	}
	return nil
}
