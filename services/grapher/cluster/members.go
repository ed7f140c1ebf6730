package cluster

import (
	"iter"
	"math/bits"

	"github.com/assay-btc/assay/internal/schema"
)

// members numbers a set of addresses densely, in order of position, at about
// two bits for each input and output of the blocks where they first appear.
type members struct {
	marks [][]uint64 // by half block: the inputs' positions, then the outputs'

	firstCell []uint32 // by half block
	cells     []cell
	hints     []uint32 // the cell of every hintStep-th member
	count     uint32
}

const (
	halfBits = 17
	hintStep = 32
)

type cell struct {
	bits uint64
	rank uint32 // members in earlier cells
	half uint32
}

func newMembers(height int64) *members {
	return &members{marks: make([][]uint64, schema.BlockStart(height+1)>>halfBits)}
}

func (m *members) add(p schema.Pos) {
	words, w := &m.marks[p>>halfBits], int(p&(1<<halfBits-1)>>6)
	if w >= len(*words) {
		*words = append(*words, make([]uint64, w+1-len(*words))...)
	}
	(*words)[w] |= 1 << (p & 63)
}

// below lists the members under a position, before seal.
func (m *members) below(end schema.Pos) (found []schema.Pos) {
	for half, words := range m.marks[:end>>halfBits] {
		for w, word := range words {
			for ; word != 0; word &= word - 1 {
				found = append(found, schema.Pos(half<<halfBits|w<<6|bits.TrailingZeros64(word)))
			}
		}
	}
	return found
}

// seal ends the adding.
func (m *members) seal() {
	m.firstCell = make([]uint32, len(m.marks))
	for half, words := range m.marks {
		m.firstCell[half] = uint32(len(m.cells))
		for _, word := range words {
			m.cells = append(m.cells, cell{word, m.count, uint32(half)})
			for m.count += uint32(bits.OnesCount64(word)); len(m.hints)*hintStep < int(m.count); {
				m.hints = append(m.hints, uint32(len(m.cells)-1))
			}
		}
	}
	m.cells, m.marks = append(m.cells, cell{rank: m.count}), nil
}

func (m *members) number(p schema.Pos) uint32 {
	c := &m.cells[m.firstCell[p>>halfBits]+uint32(p&(1<<halfBits-1)>>6)]
	return c.rank + uint32(bits.OnesCount64(c.bits&(1<<(p&63)-1)))
}

func (m *members) address(number uint32) schema.Pos {
	c := m.hints[number/hintStep]
	for m.cells[c+1].rank <= number {
		c++
	}
	word := m.cells[c].bits
	for range number - m.cells[c].rank {
		word &= word - 1
	}
	return m.lowest(c, word)
}

func (m *members) lowest(c uint32, word uint64) schema.Pos {
	half := m.cells[c].half
	return schema.Pos(half)<<halfBits | schema.Pos(c-m.firstCell[half])<<6 | schema.Pos(bits.TrailingZeros64(word))
}

// all walks the members in order.
func (m *members) all() iter.Seq2[uint32, schema.Pos] {
	return func(yield func(uint32, schema.Pos) bool) {
		for c, cell := range m.cells {
			for number, word := cell.rank, cell.bits; word != 0; number, word = number+1, word&(word-1) {
				if !yield(number, m.lowest(uint32(c), word)) {
					return
				}
			}
		}
	}
}
