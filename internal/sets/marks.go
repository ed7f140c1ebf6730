package sets

import (
	"math/bits"

	"github.com/assay-btc/assay/internal/schema"
)

// Marks is a set of positions, a bit each. It is kept by half block: the
// inputs' positions, then the outputs'.
type Marks [][]uint64

const halfBits = 17

// NewMarks makes an empty set for positions up to a height.
func NewMarks(height int64) Marks { return make(Marks, schema.BlockStart(height+1)>>halfBits) }

// Has reports whether a position is marked.
func (m Marks) Has(p schema.Pos) bool {
	words, w := m[p>>halfBits], int(p&(1<<halfBits-1)>>6)
	return w < len(words) && words[w]>>(p&63)&1 != 0
}

// Add marks a position.
func (m Marks) Add(p schema.Pos) {
	words, w := &m[p>>halfBits], int(p&(1<<halfBits-1)>>6)
	if w >= len(*words) {
		*words = append(*words, make([]uint64, w+1-len(*words))...)
	}
	(*words)[w] |= 1 << (p & 63)
}

// Below lists the marks under a position.
func (m Marks) Below(end schema.Pos) (found []schema.Pos) {
	for half, words := range m[:end>>halfBits] {
		for w, word := range words {
			for ; word != 0; word &= word - 1 {
				found = append(found, schema.Pos(half<<halfBits|w<<6|bits.TrailingZeros64(word)))
			}
		}
	}
	return found
}
