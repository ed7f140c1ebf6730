package shuffle

import (
	"encoding/binary"

	"github.com/assay-btc/assay/internal/table"
)

// Kind tags rows of one type within a channel.
type Kind[T any] uint8

// Box holds outgoing rows of one kind, each for a slot. It keeps them in the
// order that they came and sorts them when they are sent, so its memory follows
// the number of rows and not how they fall.
type Box[T any] struct {
	kind  Kind[T]
	rows  table.Table[T]
	slots []uint16 // of each row

	starts []uint32 // of each slot in order, and the end
	order  []uint32
	piece  table.Table[T]
}

// Open empties a box for this kind and channel, and keeps its memory.
func (k Kind[T]) Open(b *Box[T], c Channel) {
	b.kind, b.starts = k, table.Grow(b.starts[:0], c.Slots+1)[:c.Slots+1]
	b.empty()
}

// Whole wraps one table as the box of a channel with one slot.
func (k Kind[T]) Whole(t table.Table[T]) *Box[T] {
	return &Box[T]{kind: k, rows: t, starts: make([]uint32, 2)}
}

// Slots counts the channel's slots.
func (b *Box[T]) Slots() int { return len(b.starts) - 1 }

// Len counts the rows.
func (b *Box[T]) Len() int { return len(b.rows.Rows) }

// Add appends a row that has no blob.
func (b *Box[T]) Add(slot int, row T) {
	if len(b.slots) == cap(b.slots) || len(b.rows.Rows) == cap(b.rows.Rows) {
		b.slots, b.rows.Rows = table.Grow(b.slots, 1), table.Grow(b.rows.Rows, 1)
	}
	b.slots, b.rows.Rows = append(b.slots, uint16(slot)), append(b.rows.Rows, row)
}

// AddBlob appends a row with its blob.
func (b *Box[T]) AddBlob(slot int, row T, blob []byte) {
	b.slots = append(table.Grow(b.slots, 1), uint16(slot))
	b.rows.Add(row, blob)
}

// Packer is a Box of any type.
type Packer interface {
	sort()
	pack(dst []byte, slot int) []byte
	empty()
}

func (b *Box[T]) empty() {
	b.rows.Truncate(0)
	b.slots = b.slots[:0]
}

func (b *Box[T]) sort() {
	if b.Slots() == 1 {
		return
	}
	clear(b.starts)
	for _, slot := range b.slots {
		b.starts[slot]++
	}
	for slot := 1; slot < len(b.starts); slot++ {
		b.starts[slot] += b.starts[slot-1]
	}
	b.order = table.Grow(b.order[:0], len(b.slots))[:len(b.slots)]
	for row := len(b.slots) - 1; row >= 0; row-- {
		at := &b.starts[b.slots[row]]
		*at--
		b.order[*at] = uint32(row)
	}
}

func (b *Box[T]) pack(dst []byte, slot int) []byte {
	piece := &b.rows
	if b.Slots() > 1 {
		piece = &b.piece
		piece.Select(&b.rows, b.order[b.starts[slot]:b.starts[slot+1]])
	}
	if len(piece.Rows) == 0 {
		return dst
	}
	start := len(dst)
	dst = table.Pack(append(dst, byte(b.kind), byte(slot), byte(slot>>8), 0, 0, 0, 0), piece.Raw())
	binary.LittleEndian.PutUint32(dst[start+3:], uint32(len(dst)-start-sectionHeader))
	return dst
}
