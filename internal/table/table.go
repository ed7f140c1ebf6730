// Package table is the one encoding of everything that Assay stores or
// shuffles: rows of 64-bit words, with an optional byte string each, cut into
// small checksummed pages whose columns are bit-packed.
//
// A stored table is sorted by its first two words, its Key, so that one seek
// serves look-ups by position and by hash alike.
package table

import (
	"errors"
	"unsafe"
)

// ErrDamaged marks bytes that are missing or are not those that were written.
var ErrDamaged = errors.New("damaged data")

// Table holds rows of T, a struct made only of 64-bit integers.
type Table[T any] struct {
	Rows []T
	Blobs
}

// Blobs holds one byte string a row, or nothing in a table without any.
type Blobs struct {
	Ends []uint64
	Data []byte
}

// Raw is a table whose row type is known only by its width in words.
type Raw struct {
	Width int
	Words []uint64
	Blobs
}

// Key is the first two words of a row. The second is 0 in a row of one word.
type Key [2]uint64

// Less orders keys.
func (k Key) Less(o Key) bool { return k[0] < o[0] || k[0] == o[0] && k[1] < o[1] }

// Add appends a row with its byte string.
func (t *Table[T]) Add(row T, blob []byte) {
	t.Rows = append(Grow(t.Rows, 1), row)
	t.addBlob(blob)
}

// Truncate keeps the first n rows and all the memory.
func (t *Table[T]) Truncate(n int) {
	t.Rows = t.Rows[:n]
	if len(t.Ends) > n {
		t.Ends, t.Data = t.Ends[:n], t.Data[:t.start(n)]
	}
}

// Raw views the table without its type. The two share memory.
func (t *Table[T]) Raw() Raw {
	return Raw{Width: width[T](), Words: Words(t.Rows), Blobs: t.Blobs}
}

// Typed is the inverse of Table.Raw.
func Typed[T any](r Raw) Table[T] {
	w := width[T]()
	rows := unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(r.Words))), cap(r.Words)/w)
	return Table[T]{Rows: rows[:len(r.Words)/w], Blobs: r.Blobs}
}

// Words views rows as their words, spare capacity included.
func Words[T any](rows []T) []uint64 {
	w := width[T]()
	return unsafe.Slice((*uint64)(unsafe.Pointer(unsafe.SliceData(rows))), cap(rows)*w)[:len(rows)*w]
}

// Bytes views rows as bytes, which are little-endian on every supported platform.
func Bytes[T any](rows []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(rows))), len(rows)*width[T]()*8)
}

// Grow is slices.Grow, but at least doubles. Growing by a quarter, as append
// does, touches five times the memory that a large slice ends up with.
func Grow[T any](s []T, n int) []T {
	if n <= cap(s)-len(s) {
		return s
	}
	return append(make([]T, 0, max(2*cap(s), len(s)+n+n/8)), s...)
}

func width[T any]() int {
	var row T
	return int(unsafe.Sizeof(row) / 8)
}

// Len counts the rows.
func (r *Raw) Len() int { return len(r.Words) / r.Width }

func (r *Raw) key(row int) Key {
	if r.Width == 1 {
		return Key{r.Words[row]}
	}
	return Key(r.Words[row*r.Width:])
}

// extend adds n rows of unspecified content and returns their words.
func (r *Raw) extend(n int) []uint64 {
	at := len(r.Words)
	r.Words = Grow(r.Words, n*r.Width)[:at+n*r.Width]
	return r.Words[at:]
}

// Blob returns a row's byte string.
func (b *Blobs) Blob(row int) []byte { return b.Data[b.start(row):b.Ends[row]] }

// Touch reads the last byte of a row's string, which must not be empty, as hashindex.Index.Each asks.
func (b *Blobs) Touch(_, row int) uint64 { return uint64(b.Data[b.Ends[row]-1]) }

func (b *Blobs) start(row int) uint64 {
	if row == 0 {
		return 0
	}
	return b.Ends[row-1]
}

func (b *Blobs) addBlob(blob []byte) {
	b.Data = append(Grow(b.Data, len(blob)), blob...)
	b.Ends = append(Grow(b.Ends, 1), uint64(len(b.Data)))
}
