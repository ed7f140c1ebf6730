package shapley

import (
	"iter"
	"math/bits"
)

// Coalition is a set of players: player i is bit i%64 of word i/64. Bits past the last player are 0.
type Coalition []uint64

// NewCoalitions returns some empty ones.
func NewCoalitions(count, players int) []Coalition {
	words := (players + 63) / 64
	all, memory := make([]Coalition, count), make([]uint64, count*words)
	for i := range all {
		all[i] = memory[i*words : (i+1)*words : (i+1)*words]
	}
	return all
}

// Has says whether a player is in.
func (c Coalition) Has(player int) bool { return c[player>>6]>>(player&63)&1 != 0 }

// Add puts a player in.
func (c Coalition) Add(player int) { c[player>>6] |= 1 << (player & 63) }

// Members are in rising order.
func (c Coalition) Members() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range c {
			for ; word != 0; word &= word - 1 {
				if !yield(i<<6 + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}
