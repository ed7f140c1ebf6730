//go:build linux

package main

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/assay-btc/assay/services/trainer/dataset"
)

// edgesPerNode is the density of the made-up graphs, which have half as many
// nodes as -transactions says.
const edgesPerNode = 4

// madeUpEdges has no loop, and joins no two nodes twice.
func madeUpEdges(seed uint64, nodes int, from func(random *rand.Rand, node, nodes int) int) []dataset.Edge {
	random := rand.New(rand.NewPCG(seed, 0))
	pairs := make([]uint64, 0, nodes*edgesPerNode)
	for len(pairs) < cap(pairs) {
		for len(pairs) < cap(pairs) {
			v := random.IntN(nodes)
			if u := from(random, v, nodes); u != v && u >= 0 && u < nodes {
				pairs = append(pairs, uint64(max(u, v))<<32|uint64(min(u, v)))
			}
		}
		slices.Sort(pairs)
		pairs = slices.Compact(pairs)
	}
	edges := make([]dataset.Edge, len(pairs))
	for i, pair := range pairs {
		edges[i] = dataset.Edge{From: int32(uint32(pair)), To: int32(pair >> 32)}
	}
	return edges
}

// logUniform is from 1 to n, and as likely to lie in any power of ten.
func logUniform(random *rand.Rand, n int) int { return int(math.Pow(float64(n), random.Float64())) }

func spendOfAnyAge(random *rand.Rand, node, nodes int) int { return node - logUniform(random, nodes) }

// plantedNeighbour keeps three edges in four within a group of about 200, whose
// members are scattered. The rest lead to nodes of very unequal degree.
func plantedNeighbour(random *rand.Rand, node, nodes int) int {
	if random.IntN(4) == 0 {
		return int(float64(nodes) * math.Pow(random.Float64(), 3))
	}
	const members = 200
	groups := nodes/members + 1
	return node%groups + groups*random.IntN(members)
}

// turnHalf points about half of the edges the other way, so that they form cycles.
func turnHalf(seed uint64, edges []dataset.Edge) {
	random := rand.New(rand.NewPCG(seed, 1))
	for i, e := range edges {
		if random.IntN(2) == 0 {
			edges[i] = dataset.Edge{From: e.To, To: e.From}
		}
	}
}
