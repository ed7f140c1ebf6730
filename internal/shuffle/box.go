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

	sorted table.Table[T]
	ends   []place // of each slot in sorted
}

// place counts rows, and the bytes of their blobs.
type place struct{ row, data uint32 }

// Open empties a box for this kind and channel, and keeps its memory.
func (k Kind[T]) Open(b *Box[T], c Channel) {
	b.kind, b.ends = k, table.Grow(b.ends[:0], c.Slots)[:c.Slots]
	b.empty()
}

// Whole wraps one table as the box of a channel with one slot.
func (k Kind[T]) Whole(t table.Table[T]) *Box[T] {
	return &Box[T]{kind: k, rows: t, ends: make([]place, 1)}
}

// Slots counts the channel's slots.
func (b *Box[T]) Slots() int { return len(b.ends) }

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

// sort deals the rows out in one pass. Fetching each slot's in turn would wait for memory at every row.
func (b *Box[T]) sort() {
	if b.Slots() == 1 {
		return
	}
	rows, sorted, next := &b.rows, &b.sorted, b.ends
	clear(next)
	for _, slot := range b.slots {
		next[slot].row++
	}
	for row := range rows.Ends {
		next[b.slots[row]].data += uint32(len(rows.Blob(row)))
	}
	var sum place
	for slot, size := range next {
		next[slot], sum = sum, place{sum.row + size.row, sum.data + size.data}
	}
	sorted.Rows, sorted.Ends, sorted.Data = like(sorted.Rows, rows.Rows), like(sorted.Ends, rows.Ends), like(sorted.Data, rows.Data)
	for row, slot := range b.slots {
		at := &next[slot]
		if sorted.Rows[at.row] = rows.Rows[row]; len(rows.Ends) > 0 {
			at.data += uint32(copy(sorted.Data[at.data:], rows.Blob(row)))
			sorted.Ends[at.row] = uint64(at.data)
		}
		at.row++
	}
}

// like gives a slice the length of another.
func like[T any](s, other []T) []T { return table.Grow(s[:0], len(other))[:len(other)] }

func (b *Box[T]) pack(dst []byte, slot int) []byte {
	rows, from, to := &b.rows, 0, b.Len()
	if b.Slots() > 1 {
		if rows, to = &b.sorted, int(b.ends[slot].row); slot > 0 {
			from = int(b.ends[slot-1].row)
		}
	}
	if from == to {
		return dst
	}
	start := len(dst)
	dst = table.PackPart(append(dst, byte(b.kind), byte(slot), byte(slot>>8), 0, 0, 0, 0), rows.Raw(), from, to)
	binary.LittleEndian.PutUint32(dst[start+3:], uint32(len(dst)-start-sectionHeader))
	return dst
}
