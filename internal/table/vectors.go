package table

import (
	"sync"
	"unsafe"
)

// With AVX-512, a page's columns are packed and unpacked through a sheet, eight
// values at a time. The bytes are those that column.go writes.

// Fewer rows than vectorRows do not repay a sheet.
const lanes, vectorRows = 8, 16

// sheet holds eight of a page's columns, each in a row of its own, with their bounds.
type sheet struct {
	columns     [lanes][pageRows + lanes]uint64 // the spare words keep the columns out of one set of the cache
	lows, highs [lanes]uint64
}

var sheets = sync.Pool{New: func() any { return new(sheet) }}

// recipe says how eight fields of one width lie in that many bytes.
type recipe struct {
	shifts [lanes]uint64 // of each field within its first byte
	// from gives each packed byte's source among the even and among the odd fields, where present has its bit.
	from    [2][64]byte
	spread  [64]byte // the way back
	present [2]uint64
	narrow  uint64 // the bits that fields of less than a byte keep of eight bytes
}

var recipes = func() (all [65]recipe) {
	for width := range all {
		r := &all[width]
		for lane := range lanes {
			start := lane * width
			r.shifts[lane], r.narrow = uint64(start%8), r.narrow|(1<<width-1)<<(8*lane)
			for i := range 8 {
				at := start/8 + i
				if r.spread[8*lane+i] = byte(at); 8*at < start+width {
					r.from[lane%2][at], r.present[lane%2] = byte(8*lane+i), r.present[lane%2]|1<<at
				}
			}
		}
	}
	return all
}()

// appendColumns packs every column of some rows.
func appendColumns(dst []byte, words []uint64, stride int) []byte {
	rows := len(words) / stride
	if !vectors || rows < vectorRows {
		for c := range stride {
			dst = appendColumn(dst, words[c:], stride, 0)
		}
		return dst
	}
	s := sheets.Get().(*sheet)
	defer sheets.Put(s)
	for first := 0; first < stride; first += lanes {
		count := min(lanes, stride-first)
		toSheet(s, &words[first], &words[len(words)-stride+first], rows, 8*stride, 1<<count-1)
		for c := range count {
			dst = s.appendColumn(dst, c, rows)
		}
	}
	return dst
}

func (s *sheet) appendColumn(dst []byte, c, rows int) []byte {
	values, low, high := s.columns[c][:rows], s.lows[c], s.highs[c]
	if low == high {
		return appendProgression(dst, low, 0)
	}
	if step, ok := progression(values, 1); ok {
		return appendProgression(dst, values[0], step)
	}
	dst, low, width := appendBounds(dst, low, high, 0)
	size := fieldBytes(rows, width)
	dst = Grow(dst, size+128) // the last store overshoots
	fields := dst[len(dst) : len(dst)+size]
	if width < 8 {
		packNarrow(unsafe.Pointer(&fields[0]), &values[0], &recipes[width], rows, width, low)
	} else {
		packWide(unsafe.Pointer(&fields[0]), &values[0], &recipes[width], rows, width, low)
	}
	fields[size-1] &= 0xff >> (8*size - rows*int(width)) // the sheet repeats the last row
	return dst[:len(dst)+size]
}

// unpackRows writes a page's rows from one on.
func (p *page) unpackRows(words []uint64, from int) {
	if rows := len(words) / p.width &^ (lanes - 1); vectors && from == 0 && rows >= vectorRows {
		s := sheets.Get().(*sheet)
		for first := 0; first < p.width; first += lanes {
			count := min(lanes, p.width-first)
			for i := range count {
				if c := &p.columns[first+i]; c.width == 0 {
					c.unpack(s.columns[i][:rows], 1, 0, 0)
				} else {
					unpackColumn(c.fields, &s.columns[i][0], &recipes[c.width], rows, c.width, c.base, 1<<c.width-1)
				}
			}
			fromSheet(s, &words[first], rows, 8*p.width, 1<<count-1)
		}
		sheets.Put(s)
		words, from = words[rows*p.width:], rows
	}
	for c := 0; c < p.width && len(words) > 0; c++ {
		p.columns[c].unpack(words[c:], p.width, from, 0)
	}
}
