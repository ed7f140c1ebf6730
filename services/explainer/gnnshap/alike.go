package gnnshap

import (
	"math/bits"

	"github.com/assay-btc/assay/services/explainer/shapley"
)

// distinct picks the coalitions that need a pass, and gives each coalition the
// place of its like among those. Two are alike if they differ only in edges that
// are cut off from the target. The game must have from 1 to 64 edges, all players.
func (g *Game) distinct(coalitions []shapley.Coalition) (picked []shapley.Coalition, like []int32) {
	// For each byte of a set of players, behind has the players into their sources.
	behind := make([][256]uint64, (len(g.from)+7)/8)
	for p, u := range g.from {
		table, bit := &behind[p/8], 1<<(p%8)
		for others := range bit {
			table[bit|others] = table[others] | g.nodes[u].players()
		}
	}
	hops := depth
	if g.origin.attends {
		hops-- // a GCN also feels the edges into its furthest sources, in their degrees
	}
	// A slot remembers its latest key alone, so a like is sometimes missed.
	slotBits := bits.Len(uint(len(coalitions)))
	slots, keys := make([]int32, 1<<slotBits), make([]uint64, 0, len(coalitions)/4)
	picked, like = make([]shapley.Coalition, 0, len(coalitions)/4), make([]int32, len(coalitions))
	for i, c := range coalitions {
		key := c[0] & g.nodes[0].players()
		for range hops {
			var next uint64
			for b := range behind {
				next |= behind[b][uint8(key>>(8*b&63))]
			}
			key |= c[0] & next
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
