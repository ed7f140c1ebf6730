package shapley

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// fit finds the values that sum to total and best predict the pairs' worth, by
// weighted least squares. It also returns what they miss of each pair.
//
// Given that sum, a pair is one equation: its smaller side's values add up to
// half of (total + its worth - the other side's). The search starts from equal
// shares and takes only steps that sum to 0, which is the same as eliminating a
// player. Along such steps the kernel makes the normal equations nearly a
// multiple of the identity, so conjugate gradients need a few dozen passes and no matrix.
func (d *design) fit(ctx context.Context, total float64, worth []float64) (values, misses []float64, err error) {
	const tolerance, mostPasses = 1e-12, 1000
	n := d.players
	values, misses = slices.Repeat([]float64{total / float64(n)}, n), make([]float64, len(worth)/2)
	d.sum(values, misses)
	for pair, sum := range misses {
		misses[pair] = (total+worth[2*pair]-worth[2*pair+1])/2 - sum
	}
	slope, moved := make([]float64, n), make([]float64, len(misses))
	d.spread(misses, slope)
	step, steepness := slices.Clone(slope), floats.Dot(slope, slope)
	enough := tolerance * (steepness + floats.Dot(misses, misses)/float64(len(misses)+1))
	for pass := 0; steepness > enough && pass < mostPasses; pass++ {
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
		length := steepness / d.sum(step, moved)
		floats.AddScaled(values, length, step)
		floats.AddScaled(misses, -length, moved)
		d.spread(misses, slope)
		before := steepness
		steepness = floats.Dot(slope, slope)
		floats.AddScaledTo(step, slope, steepness/before, step)
	}
	return values, misses, nil
}

// sum adds up the values of each pair's smaller side, and returns the sums' weighted squares.
func (d *design) sum(values, sums []float64) (squares float64) {
	for _, s := range d.strata {
		for pair := range s.pairs {
			var a, b float64
			side := s.side(pair)
			for ; len(side) > 3; side = side[4:] {
				a, b = a+(values[side[0]]+values[side[1]]), b+(values[side[2]]+values[side[3]])
			}
			for _, player := range side {
				a += values[player]
			}
			sums[pair], squares = a+b, squares+s.weight*(a+b)*(a+b)
		}
		sums = sums[s.pairs:]
	}
	return squares
}

// spread gives each player the weighted misses of its pairs, less the mean over the players.
func (d *design) spread(misses, slope []float64) {
	clear(slope)
	for _, s := range d.strata {
		for pair, miss := range misses[:s.pairs] {
			miss *= s.weight
			for _, player := range s.side(pair) {
				slope[player] += miss
			}
		}
		misses = misses[s.pairs:]
	}
	floats.AddConst(-floats.Sum(slope)/float64(len(slope)), slope)
}
