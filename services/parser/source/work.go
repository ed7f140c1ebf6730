package source

import (
	"cmp"
	"encoding/binary"
	"math/bits"

	"github.com/assay-btc/assay/internal/network"
)

// work is a number of hashes. All of mainnet's so far takes 97 of its 128 bits.
type work struct{ high, low uint64 }

func (w work) plus(other work) work {
	low, carry := bits.Add64(w.low, other.low, 0)
	return work{w.high + other.high + carry, low}
}

func (w work) compare(other work) int {
	return cmp.Or(cmp.Compare(w.high, other.high), cmp.Compare(w.low, other.low))
}

// workTable remembers the work of each target, since few are in use.
type workTable map[uint32]work

func (t workTable) of(target uint32) work {
	w, ok := t[target]
	if !ok {
		wide := network.Work(target).FillBytes(make([]byte, 32))
		w = work{binary.BigEndian.Uint64(wide[16:]), binary.BigEndian.Uint64(wide[24:])}
		t[target] = w
	}
	return w
}
