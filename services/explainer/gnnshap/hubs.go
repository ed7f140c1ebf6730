package gnnshap

import (
	"cmp"
	"math"

	"github.com/assay-btc/assay/services/explainer/shapley"
	"github.com/assay-btc/assay/services/trainer/dataset"
)

// With more than freeEdges, the samples fall as the edges grow, down to fewestSamples.
// The default of MaxPlayers falls with them, to what they can tell apart.
const (
	freeEdges        = 1000
	fewestSamples    = 256
	samplesPerPlayer = 8
)

// bounded fills in the samples and players for a neighbourhood of some edges.
func (o Options) bounded(edges int) Options {
	asked := cmp.Or(o.Samples, DefaultSamples)
	afforded := float64(asked) * freeEdges / float64(max(edges, freeEdges))
	o.Samples = min(asked, max(int(afforded), fewestSamples, samplesPerPlayer*min(o.MaxPlayers, edges)))
	o.MaxPlayers = cmp.Or(o.MaxPlayers, min(DefaultMaxPlayers, max(2, o.Samples/samplesPerPlayer)))
	return o
}

// detour discounts an edge that leads no nearer to the target.
const detour = 0.1

// strongest marks the edges that stay players. A node's strength is its features
// times their gradient, or that of a stronger node behind it. So an edge never
// ranks above the edges that take its message on to the target.
func strongest(n *neighbourhood, x, gradient dataset.Matrix, players int) []bool {
	strength, edges := make([]float64, len(n.rows)), make([]float64, len(n.from))
	for v := int32(len(n.rows)) - 1; v >= 0; v-- {
		var product float64
		for j, d := range gradient.Row(int(v)) {
			product += float64(d) * float64(x.Row(int(v))[j])
		}
		strength[v] = math.Abs(product)
		for _, u := range n.sources(v) {
			if n.hop(u) > n.hop(v) {
				strength[v] = max(strength[v], strength[u])
			}
		}
	}
	for v := range int32(len(n.rows)) {
		for e := n.starts[v]; e < n.starts[v+1]; e++ {
			u := n.from[e]
			if edges[e] = min(strength[u], strength[v]); n.hop(u) <= n.hop(v) {
				edges[e] *= detour
			}
		}
	}
	plays := make([]bool, len(edges))
	for _, e := range shapley.Ranked(edges)[:players] {
		plays[e] = true
	}
	return plays
}
