package sets

import (
	"iter"
	"math/bits"

	"github.com/assay-btc/assay/internal/schema"
)

// Members numbers a set of addresses densely, in order of position, at about
// two bits for each input and output of the blocks where they first appear.
type Members struct {
	Marks        // until Seal
	Count uint32 // from Seal on

	firstCell []uint32 // by half block
	cells     []cell
	hints     []uint32 // the cell of every hintStep-th member
}

const hintStep = 32

type cell struct {
	bits uint64
	rank uint32 // members in earlier cells
	half uint32
}

// NewMembers makes an empty set for positions up to a height.
func NewMembers(height int64) *Members { return &Members{Marks: NewMarks(height)} }

// Seal ends the adding.
func (m *Members) Seal() {
	m.firstCell = make([]uint32, len(m.Marks))
	for half, words := range m.Marks {
		m.firstCell[half] = uint32(len(m.cells))
		for _, word := range words {
			m.cells = append(m.cells, cell{word, m.Count, uint32(half)})
			for m.Count += uint32(bits.OnesCount64(word)); len(m.hints)*hintStep < int(m.Count); {
				m.hints = append(m.hints, uint32(len(m.cells)-1))
			}
		}
	}
	m.cells, m.Marks = append(m.cells, cell{rank: m.Count}), nil
}

// Number gives a member's number.
func (m *Members) Number(p schema.Pos) uint32 {
	c := &m.cells[m.firstCell[p>>halfBits]+uint32(p&(1<<halfBits-1)>>6)]
	return c.rank + uint32(bits.OnesCount64(c.bits&(1<<(p&63)-1)))
}

// Holds reports whether any position is a member.
func (m *Members) Holds(p schema.Pos) bool {
	if p>>halfBits >= schema.Pos(len(m.firstCell)) {
		return false
	}
	c := int(m.firstCell[p>>halfBits]) + int(p&(1<<halfBits-1)>>6)
	return c < len(m.cells) && m.cells[c].half == uint32(p>>halfBits) && m.cells[c].bits>>(p&63)&1 != 0
}

// Address is the inverse of Number.
func (m *Members) Address(number uint32) schema.Pos {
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

func (m *Members) lowest(c uint32, word uint64) schema.Pos {
	half := m.cells[c].half
	return schema.Pos(half)<<halfBits | schema.Pos(c-m.firstCell[half])<<6 | schema.Pos(bits.TrailingZeros64(word))
}

// Between walks the members from one number up to another, in order.
func (m *Members) Between(from, end uint32) iter.Seq2[uint32, schema.Pos] {
	return func(yield func(uint32, schema.Pos) bool) {
		if end = min(end, m.Count); from >= end {
			return
		}
		for c := m.hints[from/hintStep]; m.cells[c].rank < end; c++ {
			for number, word := m.cells[c].rank, m.cells[c].bits; word != 0 && number < end; number, word = number+1, word&(word-1) {
				if number >= from && !yield(number, m.lowest(c, word)) {
					return
				}
			}
		}
	}
}
