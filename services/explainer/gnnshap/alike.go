package gnnshap

import (
	"math/bits"

	"github.com/assay-btc/assay/services/explainer/shapley"
)

// distinct picks the coalitions that need a pass, and gives each coalition the
// place of its like among those. Two are alike if they differ only in edges that
// are cut off from the target. The game must have from 1 to 64 edges, all players.
func (g *Game) distinct(coalitions []shapley.Coalition) (picked []shapley.Coalition, like []int32) {
	behind := make([]uint64, len(g.from)) // the players into each player's source
	for p, u := range g.from {
		behind[p] = g.nodes[u].players()
	}
	hops := depth
	if g.origin.attends {
		hops-- // a GCN also feels the edges into its furthest sources, in their degrees
	}
	// A slot remembers its latest key alone, so a like is sometimes missed.
	slotBits := bits.Len(uint(len(coalitions)))
	slots, keys := make([]int32, 1<<slotBits), make([]uint64, 0, len(coalitions))
	picked, like = make([]shapley.Coalition, 0, len(coalitions)), make([]int32, len(coalitions))
	for i, c := range coalitions {
		key := c[0] & g.nodes[0].players()
		for hop, reached := 0, key; hop < hops && reached != 0; hop++ {
			var next uint64
			for ; reached != 0; reached &= reached - 1 {
				next |= behind[bits.TrailingZeros64(reached)]
			}
			reached = c[0] & next &^ key
			key |= reached
		}
		const golden = 0x9e3779b97f4a7c15
		slot := &slots[key*golden>>(64-slotBits)]
		if *slot == 0 || keys[*slot-1] != key {
			picked, keys = append(picked, c), append(keys, key)
			*slot = int32(len(keys))
		}
		like[i] = *slot - 1
	}
	return picked, like
}

func (n *node) players() uint64 { return 1<<n.end - 1<<n.first }
