package gnnshap

import (
	"context"
	"math"
	"slices"

	"github.com/assay-btc/assay/services/explainer/shapley"
)

// fidelity is how far the game's value moves without each extreme of the players' support for it.
func (g *Game) fidelity(ctx context.Context, support []float64) (plus, minus float64, err error) {
	var values [3]float64
	top, weakest := shapley.Extremes(support)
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
