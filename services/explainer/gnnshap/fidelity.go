package gnnshap

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/assay-btc/assay/services/explainer/shapley"
)

// What the two fidelities take away.
const (
	topEdges     = 10
	weakestShare = 30 // percent
)

// extremes gives the players that do most for a class, and those that do least either way.
func extremes(support []float64) (top, weakest []int) {
	sizes, n := make([]float64, len(support)), len(support)
	for i, v := range support {
		sizes[i] = math.Abs(v)
	}
	return ranked(support)[:min(n, topEdges)], ranked(sizes)[n-n*weakestShare/100:]
}

// ranked lists places by their values, highest and then earliest first.
func ranked(values []float64) []int {
	order := make([]int, len(values))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(values[b], values[a]), a-b) })
	return order
}

// fidelity is how far the game's value moves without each extreme of the players' support for it.
func (g *Game) fidelity(ctx context.Context, support []float64) (plus, minus float64, err error) {
	var values [3]float64
	top, weakest := extremes(support)
	err = g.Values(ctx, []shapley.Coalition{g.without(nil), g.without(top), g.without(weakest)}, values[:])
	return math.Abs(values[0] - values[1]), math.Abs(values[0] - values[2]), err
}

func (g *Game) without(players []int) shapley.Coalition {
	c := shapley.NewCoalitions(1, g.Players())[0]
	for player := range g.Players() {
		if !slices.Contains(players, player) {
			c.Add(player)
		}
	}
	return c
}
