package screen

import (
	"math/bits"

	"github.com/assay-btc/assay/internal/schema"
)

// listedAddresses has the categories of each listed address. It is asked about every coin,
// and few are listed, so a filter that stays in the processor's cache answers first.
type listedAddresses struct {
	sets   map[schema.Pos]categories
	filter []uint64 // a byte or more for each address
}

func newListed(sets map[schema.Pos]categories) listedAddresses {
	l := listedAddresses{sets, make([]uint64, 1<<bits.Len(uint(len(sets)/8)))}
	for address := range sets {
		word, mask := l.place(address)
		*word |= mask
	}
	return l
}

func (l *listedAddresses) place(address schema.Pos) (word *uint64, mask uint64) {
	high, low := bits.Mul64(uint64(address), 0x9e3779b97f4a7c15)
	hash := high ^ low
	return &l.filter[hash>>20&uint64(len(l.filter)-1)], 1<<(hash>>58) | 1<<(hash>>52&63)
}

func (l *listedAddresses) of(address schema.Pos) categories {
	if word, mask := l.place(address); *word&mask != mask {
		return 0
	}
	return l.sets[address]
}
