package trace

import (
	"slices"

	"github.com/assay-btc/assay/internal/schema"
)

// Step is a transaction on a route, with the coin that brought it the most taint.
type Step struct {
	Tx    schema.Pos
	From  Coin
	Taint int64

	before int32
}

const noStep = -1

func (t *tracer) step(tx schema.Pos, largest *held) int32 {
	if t.Targets == nil {
		return noStep
	}
	t.steps = append(t.steps, Step{tx, largest.Coin, largest.Amount, largest.route})
	return int32(len(t.steps) - 1)
}

// Route is the way that most of an end's taint came, from the start. The trace
// must have had Targets.
func (r *Result) Route(e *End) (route []Step) {
	for at := e.route; at != noStep; at = r.steps[at].before {
		route = append(route, r.steps[at])
	}
	slices.Reverse(route)
	return route
}
