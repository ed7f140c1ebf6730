package shapley

import "math"

// standardErrors is the sandwich estimate, player by player: the variance of a
// player's slope under the draw, over the square of its curvature. A pair counts
// towards the curvature only as far as the other players cannot absorb it, which
// keeps the errors right when there are few pairs for each player.
func (d *design) standardErrors(misses []float64) []float64 {
	n, gain := float64(d.players), d.gain()
	variance, curvature := make([]float64, d.players), make([]float64, d.players)
	type sums struct{ pairs, misses, squares float64 }
	with := make([]sums, d.players)
	for _, s := range d.strata {
		clear(with)
		var all sums
		for pair, miss := range misses[:s.pairs] {
			all = sums{all.pairs + 1, all.misses + miss, all.squares + miss*miss}
			for _, player := range s.side(pair) {
				w := &with[player]
				w.pairs, w.misses, w.squares = w.pairs+1, w.misses+miss, w.squares+miss*miss
			}
		}
		misses = misses[s.pairs:]
		// A pair's coefficient for a player is in or out, by whether the smaller side has it.
		in, out, firm := 1-float64(s.size)/n, -float64(s.size)/n, d.firmness(s, gain)
		for player, w := range with {
			spread := in*in*w.squares + out*out*(all.squares-w.squares)
			if sum := in*w.misses + out*(all.misses-w.misses); s.pairs > 1 {
				spread = max(spread*all.pairs-sum*sum, 0) / (all.pairs - 1)
			}
			variance[player] += s.weight * s.weight * (1 - s.covered) * spread
			curvature[player] += s.weight * firm * (in*in*w.pairs + out*out*(all.pairs-w.pairs)) * n / (n - 1)
		}
	}
	for player, v := range variance {
		if v > 0 {
			variance[player] = math.Sqrt(v) / curvature[player]
		}
	}
	return variance
}

// reach is the weighted square of a pair's coefficients.
func (d *design) reach(s stratum) float64 {
	return s.weight * float64(s.size*(d.players-s.size)) / float64(d.players)
}

// firmness is one less a pair's leverage. A size that is taken whole bends the fit no way more than another.
func (d *design) firmness(s stratum, gain float64) float64 {
	return 1 / (1 + gain*d.reach(s)*(1-s.covered))
}

// gain is the mean diagonal of the normal equations' inverse: the number at
// which the pairs' leverages add up to the number of free values.
func (d *design) gain() (gain float64) {
	for range 50 {
		curvature := 0.0
		for _, s := range d.strata {
			curvature += float64(s.pairs) * d.reach(s) * d.firmness(s, gain)
		}
		gain = float64(d.players-1) / curvature
	}
	return gain
}
