package unsupervised

import (
	"context"
	"math"
	"slices"
)

const (
	maxFuzzyRounds = 100
	// settled is the longest move of a centre that ends the rounds, in the points' units.
	settled = 0.01
)

// FuzzyCMeans refines some centres, and gives the cluster to which each point
// belongs most. The fuzziness is 1.5: at the usual 2, centres in a dozen
// dimensions tend to run together.
func FuzzyCMeans(ctx context.Context, x, start Points) (centres Points, clusters []int, err error) {
	k := start.Len()
	centres, shares := Points{x.Width, slices.Clone(start.Values)}, make([]float64, k)
	for round := 0; round < maxFuzzyRounds && ctx.Err() == nil; round++ {
		sums, weights := NewPoints(k, x.Width), make([]float64, k)
		for i := range x.Len() {
			memberships(shares, x.Row(i), centres)
			for c, share := range shares {
				weight := share * math.Sqrt(share)
				addScaled(sums.Row(c), weight, x.Row(i))
				weights[c] += weight
			}
		}
		if slices.Max(centres.moveTo(sums, weights)) < settled {
			break
		}
	}
	clusters = make([]int, x.Len())
	for i := range clusters {
		clusters[i], _ = centres.Nearest(x.Row(i))
	}
	return centres, clusters, ctx.Err()
}

// memberships fall with the fourth power of the distance, and add up to 1.
func memberships(shares, x []float64, centres Points) {
	const onCentre = 1e-100
	var sum float64
	for c := range shares {
		d := squared(x, centres.Row(c)) + onCentre
		shares[c] = 1 / (d * d)
		sum += shares[c]
	}
	for c := range shares {
		shares[c] /= sum
	}
}
