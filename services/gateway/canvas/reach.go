// Package canvas makes a drawing of traces. It computes no taint.
//
//   - reach.go decides how far a trace goes, from the steps that were taken
//   - sheet.go collects the nodes and edges, and fold.go makes fewer of them
//   - describe.go words them, and layout.go places them
//   - command.go spells the command that gives the same amounts
package canvas

import (
	"cmp"
	"math"

	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/services/detector/trace"
)

// ToTheEnds is a number of hops that never runs out.
const ToTheEnds = math.MaxInt32

// leave lets coins be followed for some hops, while the room that they share lasts.
type leave struct {
	hops int32
	room *int64
}

func (l leave) usable() bool { return l.hops > 0 && *l.room > 0 }

// better prefers leave that can be used, then that which goes further, then that with more room.
func better(a, b leave) leave {
	switch {
	case a.usable() != b.usable() && a.usable(), b.hops == 0:
		return a
	case a.usable() != b.usable(), a.hops == 0, cmp.Or(cmp.Compare(a.hops, b.hops), cmp.Compare(*a.room, *b.room)) < 0:
		return b
	}
	return a
}

// Reach is the gate of one trace. A transaction is crossed if any coin that comes
// to it has leave, and then with all the taint that has come.
type Reach struct {
	room    int64
	given   map[schema.Pos]leave // to an output, or to all that leaves a transaction
	passed  map[schema.Pos]leave // on to an output, by the transaction before it
	barred  map[schema.Pos]bool
	current leave
}

// NewReach lets nothing be followed yet. Each Allow may add about room outputs.
func NewReach(room int64) *Reach {
	return &Reach{room: room, given: map[schema.Pos]leave{}, passed: map[schema.Pos]leave{}, barred: map[schema.Pos]bool{}}
}

// Allow has outputs followed for some hops. A transaction stands for the coins that leave it, if it is crossed.
func (r *Reach) Allow(hops int32, at ...schema.Pos) {
	l := leave{hops, new(r.room)}
	for _, p := range at {
		r.given[p] = better(l, r.given[p])
	}
}

// Bar takes away an output's leave.
func (r *Reach) Bar(output schema.Pos) { r.barred[output] = true }

// Key is the position by which a coin is given leave.
func Key(c *trace.Coin) schema.Pos { return cmp.Or(c.Output, c.Input) }

// Gate is for trace.Options.
func (r *Reach) Gate(tx *schema.Transaction, coins []trace.Coin) trace.Reason {
	r.current = leave{}
	for i := range coins {
		if key := Key(&coins[i]); !r.barred[key] {
			r.current = better(r.current, better(r.given[key], r.passed[key]))
		}
	}
	switch {
	case r.current.hops == 0:
		return trace.NotFollowed
	case !r.current.usable():
		return trace.SizeLimit
	case r.current.hops != ToTheEnds:
		r.current.hops--
	}
	if given, ok := r.given[tx.Pos]; ok {
		r.current = better(r.current, given)
	}
	return 0
}

// Watch must be told of the trace's moves.
func (r *Reach) Watch(m trace.Move) {
	if m.Leaves {
		r.passed[Key(&m.Coin)] = r.current
		*r.current.room--
	}
}
