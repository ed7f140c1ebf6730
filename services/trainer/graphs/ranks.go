package graphs

import (
	"math/bits"
	"sync/atomic"

	"github.com/assay-btc/assay/internal/schema"
)

// layout gives positions dense numbers, called slots, in their order.
type layout struct {
	from int64
	// blocks has, by height less from, the slots of a block's first input and
	// first output. One more entry ends the last block.
	blocks [][2]int64
	// base is the ordinal of a block's first slot. Transactions take the place of inputs, and start lower.
	base int
}

func (l *layout) add(inputs, outputs uint64) {
	last := &l.blocks[len(l.blocks)-1]
	last[1] = last[0] + int64(inputs)
	l.blocks = append(l.blocks, [2]int64{last[1] + int64(outputs)})
}

func (l *layout) slots() int64 { return l.blocks[len(l.blocks)-1][0] }

// slot is false for a position that the blocks do not have.
func (l *layout) slot(p schema.Pos) (int64, bool) {
	h := p.Height() - l.from
	if h < 0 || h >= int64(len(l.blocks)-1) {
		return 0, false
	}
	first, end, index := l.blocks[h][0], l.blocks[h][1], p.Ordinal()-l.base
	if p.IsOutput() {
		first, end, index = end, l.blocks[h+1][0], p.Index()
	}
	return first + int64(index), index >= 0 && first+int64(index) < end
}

// ranks numbers the slots that are marked, in 2 bits a slot.
type ranks struct {
	*layout
	words []struct{ marks, before uint64 }
}

func newRanks(l *layout) *ranks {
	return &ranks{l, make([]struct{ marks, before uint64 }, l.slots()/64+1)}
}

// mark is safe for concurrent use.
func (r *ranks) mark(slot int64) {
	if word, bit := &r.words[slot>>6].marks, uint64(1)<<(slot&63); atomic.LoadUint64(word)&bit == 0 {
		atomic.OrUint64(word, bit)
	}
}

// seal ends the marking, and counts the marks.
func (r *ranks) seal() (count int64) {
	for i := range r.words {
		r.words[i].before = uint64(count)
		count += int64(bits.OnesCount64(r.words[i].marks))
	}
	return count
}

// rank numbers the last marked slot at or below one.
func (r *ranks) rank(slot int64) int32 {
	w := &r.words[slot>>6]
	return int32(w.before) + int32(bits.OnesCount64(w.marks<<(63-slot&63))) - 1
}

func (r *ranks) find(p schema.Pos) (int32, bool) {
	if slot, ok := r.slot(p); ok && r.words[slot>>6].marks>>(slot&63)&1 != 0 {
		return r.rank(slot), true
	}
	return 0, false
}

// positions lists the count that are marked.
func (r *ranks) positions(count int64) []schema.Pos {
	list, h := make([]schema.Pos, 0, count), 0
	for i := range r.words {
		for marks := r.words[i].marks; marks != 0; marks &= marks - 1 {
			slot := int64(64*i + bits.TrailingZeros64(marks))
			for slot >= r.blocks[h+1][0] {
				h++
			}
			if height, block := r.from+int64(h), r.blocks[h]; slot < block[1] {
				list = append(list, schema.BlockStart(height)+schema.Pos(int64(r.base)+slot-block[0]))
			} else {
				list = append(list, schema.FirstOutput(height)+schema.Pos(slot-block[1]))
			}
		}
	}
	return list
}
