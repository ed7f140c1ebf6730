// Package shapley shares a game's outcome among its players, exactly if the
// budget covers every coalition and from a sample of them otherwise.
package shapley

import (
	"context"
	"fmt"
	"math"
	"slices"
)

// MaxSamples is the largest budget. maxCells bounds the samples times the players, and so the memory.
const MaxSamples, maxCells = 1 << 20, 1 << 30

// Game gives each coalition of its players a value.
type Game interface {
	Players() int
	// Values sets out[i] to the value of coalitions[i], which it must not change. It may use threads.
	Values(ctx context.Context, coalitions []Coalition, out []float64) error
}

// Result has Base plus the sum of Values equal to Prediction.
type Result struct {
	// Base is the value of no player, and Prediction that of all.
	Base, Prediction float64
	// Values and their standard Errors are by player.
	Values, Errors []float64
	// Samples counts the coalitions that were valued, beside those two.
	Samples int
	// Exact says that these were all there are, so that the Errors are 0.
	Exact bool
}

// LeastSamples is the smallest budget that Estimate takes for so many players.
func LeastSamples(players int) int { return min(4*players, proper(players)) }

// proper counts the coalitions of some players but not all, up to well past any budget.
func proper(players int) int { return max(1<<min(players, 30)-2, 0) }

// Estimate values up to samples coalitions. The same seed draws the same ones.
func Estimate(ctx context.Context, game Game, samples int, seed uint64) (Result, error) {
	n := game.Players()
	budget := max(min(samples, proper(n)), 0)
	if budget < LeastSamples(n) {
		return Result{}, fmt.Errorf("sharing a score among %d parts takes at least %d samples, not %d", n, LeastSamples(n), samples)
	}
	if most := min(MaxSamples, maxCells/max(n, 1)); budget > most {
		return Result{}, fmt.Errorf("sharing a score among %d parts takes at most %d samples, not %d", n, most, samples)
	}
	d := newDesign(n, budget/2, seed)
	worth := make([]float64, len(d.coalitions))
	if err := game.Values(ctx, d.coalitions, worth); err != nil {
		return Result{}, err
	}
	if slices.ContainsFunc(worth, func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) }) {
		return Result{}, fmt.Errorf("the model gave a score that is not a number, for one of %d samples", len(worth))
	}
	r := Result{Base: worth[0], Prediction: worth[1], Samples: len(worth) - 2, Exact: len(worth)-2 == proper(n)}
	values, misses, err := d.fit(ctx, r.Prediction-r.Base, worth[2:])
	if err != nil {
		return Result{}, err
	}
	r.Values, r.Errors = values, d.standardErrors(misses)
	return r, nil
}
