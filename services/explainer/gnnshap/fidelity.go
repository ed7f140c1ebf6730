package gnnshap

import (
	"context"
	"math"

	"github.com/assay-btc/assay/services/explainer/shapley"
)

// What the two fidelities take away.
const (
	topEdges     = 10
	weakestShare = 30 // percent
)

// fidelity is how far a game's value moves without the first and without the last of some ranked players.
func fidelity(ctx context.Context, g *Game, ranking []int) (plus, minus float64, err error) {
	var values [3]float64
	n := len(ranking)
	err = g.Values(ctx, []shapley.Coalition{g.without(nil), g.without(ranking[:min(n, topEdges)]), g.without(ranking[n-n*weakestShare/100:])}, values[:])
	return math.Abs(values[0] - values[1]), math.Abs(values[0] - values[2]), err
}

func (g *Game) without(players []int) shapley.Coalition {
	c := shapley.NewCoalitions(1, g.Players())[0]
	off := make([]bool, g.Players())
	for _, player := range players {
		off[player] = true
	}
	for player := range off {
		if !off[player] {
			c.Add(player)
		}
	}
	return c
}
