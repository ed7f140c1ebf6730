package table

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/zeebo/xxh3"
)

// A page is
//
//	u32 size of the whole page, u16 rows, u8 words a row, u8 1 if it has blobs
//	one column for each word; with blobs, a column of their ends, then their bytes
//	u64 XXH3 of all that, XOR a salt that ties the page to its place
const (
	pageHeader  = 8
	pageTrailer = 8
	pageRows    = 256
	pageBlobs   = 4096 // a page ends once its blobs reach this many bytes
	maxWidth    = 24
)

type page struct {
	size, rows, width int
	hasBlobs          bool
	columns           [maxWidth + 1]column
	data              []byte
}

// appendPage packs one page of the rows between two indexes, and returns the
// index of the first row that it left.
func appendPage(dst []byte, r *Raw, from, to int, salt uint64) ([]byte, int) {
	to = min(to, from+pageRows)
	var hasBlobs byte
	if len(r.Ends) > 0 {
		hasBlobs = 1
		full, _ := slices.BinarySearch(r.Ends[from:to], r.start(from)+pageBlobs)
		to = min(to, from+full+1)
	}
	start := len(dst)
	dst = append(dst, 0, 0, 0, 0, byte(to-from), byte((to-from)>>8), byte(r.Width), hasBlobs)
	dst = appendColumns(dst, r.Words[from*r.Width:to*r.Width], r.Width)
	if hasBlobs == 1 {
		data := r.Data[r.start(from):r.Ends[to-1]]
		dst = appendColumn(dst, r.Ends[from:to], 1, r.start(from))
		dst = append(Grow(dst, len(data)+pageTrailer), data...)
	}
	binary.LittleEndian.PutUint32(dst[start:], uint32(len(dst)-start+pageTrailer))
	return binary.LittleEndian.AppendUint64(dst, xxh3.Hash(dst[start:])^salt), to
}

// parse checks the page at the start of src and reads its column headers.
func (p *page) parse(src []byte, salt uint64) error {
	if len(src) < pageHeader+pageTrailer {
		return fmt.Errorf("%w: a page is cut short", ErrDamaged)
	}
	p.size = int(binary.LittleEndian.Uint32(src))
	if p.size < pageHeader+pageTrailer || p.size > len(src) ||
		xxh3.Hash(src[:p.size-pageTrailer])^salt != binary.LittleEndian.Uint64(src[p.size-pageTrailer:]) {
		return fmt.Errorf("%w: a page fails its checksum", ErrDamaged)
	}
	p.rows, p.width, p.hasBlobs = int(binary.LittleEndian.Uint16(src[4:])), int(src[6]), src[7] == 1
	if !p.parseColumns(src[pageHeader : p.size-pageTrailer]) {
		return fmt.Errorf("%w: a page is malformed", ErrDamaged)
	}
	return nil
}

func (p *page) parseColumns(body []byte) bool {
	ok := p.rows > 0 && p.rows <= pageRows && p.width > 0 && p.width <= maxWidth
	for c := 0; ok && (c < p.width || c == p.width && p.hasBlobs); c++ {
		body, ok = p.columns[c].parse(body, p.rows)
	}
	p.data = body
	return ok
}

func (p *page) keys() *keyColumns {
	if p.width == 1 {
		return &keyColumns{p.columns[0]}
	}
	return (*keyColumns)(p.columns[:])
}

// copyTo appends rows from to to, exclusive.
func (p *page) copyTo(r *Raw, from, to int) error {
	if p.width != r.Width {
		return fmt.Errorf("%w: a page has %d columns, not %d", ErrDamaged, p.width, r.Width)
	}
	if p.unpackRows(r.extend(to-from), from); !p.hasBlobs {
		return nil
	}
	ends, start := &p.columns[p.width], uint64(0)
	if from > 0 {
		start = ends.at(from - 1)
	}
	end := ends.at(to - 1)
	at := len(r.Ends)
	r.Ends = Grow(r.Ends, to-from)[:at+to-from]
	ends.unpack(r.Ends[at:], 1, from, uint64(len(r.Data))-start)
	if start > end || end > uint64(len(p.data)) || !slices.IsSorted(r.Ends[max(at-1, 0):]) {
		return fmt.Errorf("%w: a page's byte strings overrun it", ErrDamaged)
	}
	r.Data = append(Grow(r.Data, int(end-start)), p.data[start:end]...)
	return nil
}

// Pack appends the rows, in any order, as a bare sequence of pages.
func Pack(dst []byte, r Raw) []byte { return PackPart(dst, r, 0, r.Len()) }

// PackPart is Pack for the rows between two indexes.
func PackPart(dst []byte, r Raw, from, to int) []byte { return pack(dst, &r, from, to, 0) }

func pack(dst []byte, r *Raw, from, to int, salt uint64) []byte {
	for from < to {
		dst, from = appendPage(dst, r, from, to, salt)
	}
	return dst
}

// Unpack appends the rows that Pack wrote.
func (r *Raw) Unpack(src []byte) error { return r.unpack(src, 0, 0) }

// Unpack appends the rows that Pack wrote.
func (t *Table[T]) Unpack(src []byte) error {
	r := t.Raw()
	err := r.Unpack(src)
	*t = Typed[T](r)
	return err
}

// unpack expects the first page to carry salt, and each later one step more.
func (r *Raw) unpack(src []byte, salt, step uint64) error {
	var p page
	for ; len(src) > 0; src, salt = src[p.size:], salt+step {
		if err := p.parse(src, salt); err != nil {
			return err
		}
		if err := p.copyTo(r, 0, p.rows); err != nil {
			return err
		}
	}
	return nil
}
