// Package hashindex finds rows of a slice by a hash of their key. It holds no
// keys: the caller compares the full value, so a collision costs only time.
package hashindex

import (
	"math/bits"
	"slices"
)

// Index is an open-addressed table of row numbers. Call Reset before use.
type Index struct {
	slots []uint64 // the hash's low 32 bits, then the row number plus one
	shift uint
	used  int
	sink  uint64 // keeps the compiler from dropping the loads of warm
}

// Reset empties the index and sizes it for about n rows. It grows past that.
func (x *Index) Reset(n int) {
	size := bits.Len(uint(max(n, 8) * 3 / 2))
	x.slots = slices.Grow(x.slots[:0], 1<<size)[:1<<size]
	clear(x.slots)
	x.shift, x.used = uint(32-size), 0
}

// Find returns the row for which same holds, or -1. The slot is for Set.
func (x *Index) Find(hash uint64, same func(row int) bool) (row, slot int) {
	tag := uint32(hash)
	for slot = int(tag >> (x.shift & 31)); x.slots[slot] != 0; slot = (slot + 1) & (len(x.slots) - 1) {
		if entry := x.slots[slot]; uint32(entry>>32) == tag && same(int(uint32(entry))-1) {
			return int(uint32(entry)) - 1, slot
		}
	}
	return -1, slot
}

// warm brings the slots of some hashes into the cache. These loads overlap,
// whereas those of one Find after another each wait for memory.
func (x *Index) warm(hashes []uint64) {
	var sum uint64
	for _, hash := range hashes {
		sum += x.slots[uint32(hash)>>(x.shift&31)]
	}
	x.sink = sum
}

// Set stores a row in the slot that the last Find of this hash gave,
// replacing the row that it found.
func (x *Index) Set(slot int, hash uint64, row int) {
	x.slots[slot] = hash<<32 | uint64(row+1)
	if x.used++; x.used*4 > len(x.slots)*3 {
		x.grow()
	}
}

func (x *Index) grow() {
	old := x.slots
	x.slots, x.shift = make([]uint64, 2*len(old)), x.shift-1
	for _, entry := range old {
		if entry != 0 {
			_, slot := x.Find(entry>>32, func(int) bool { return false })
			x.slots[slot] = entry
		}
	}
}

// batch is how many look-ups Each warms at a time.
const batch = 128

// Each calls use for items 0 to n-1 in order, each with its hash and its slot warm.
// Touch, if not nil, warms the row that an item will most likely find, by
// returning a word of what comparing with it reads.
func (x *Index) Each(n int, hash func(item int) uint64, touch func(item, row int) uint64, use func(item int, hash uint64)) {
	var hashes [batch]uint64
	for from := 0; from < n; from += batch {
		some := hashes[:min(batch, n-from)]
		for i := range some {
			some[i] = hash(from + i)
		}
		if x.warm(some); touch != nil {
			x.warmRows(from, some, touch)
		}
		for i, h := range some {
			use(from+i, h)
		}
	}
}

// warmRows looks only at each hash's first two slots, and first gathers the
// matches without a branch, so that no wrong guess cuts the loads short.
func (x *Index) warmRows(from int, hashes []uint64, touch func(item, row int) uint64) {
	var likely [2 * batch]struct{ item, row uint32 }
	n := 0
	for i, hash := range hashes {
		for step := range 2 {
			entry := x.slots[(int(uint32(hash)>>(x.shift&31))+step)&(len(x.slots)-1)]
			likely[n].item, likely[n].row = uint32(i), uint32(entry)-1
			if (entry^hash<<32)-1 < 1<<32-1 { // the tags are equal, and the slot is not empty
				n++
			}
		}
	}
	var sum uint64
	for _, l := range likely[:n] {
		sum += touch(from+int(l.item), int(l.row))
	}
	x.sink += sum
}
