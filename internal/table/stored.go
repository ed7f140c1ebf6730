package table

import (
	"fmt"
	"sort"

	"github.com/zeebo/xxh3"
)

// A stored table is a list of parts, each one value of a key-value store. Part
// 0 is the directory: a packed table with one fence a page and a closing one.
// The others are runs of pages. Every page is salted with the table's name and
// its own number, so one that is stale or misplaced fails its checksum.
const partBytes = 256 << 10

// Encoder turns tables into parts, reusing its memory.
type Encoder struct{ buf []byte }

// Encode cuts a sorted table into parts, which are valid until the next call.
func (e *Encoder) Encode(name string, r Raw) [][]byte {
	salt := xxh3.HashString(name)
	var fences Table[fence]
	var starts []int
	e.buf = e.buf[:0]
	for row := 0; row < r.Len(); {
		if len(starts) == 0 || len(e.buf)-starts[len(starts)-1] >= partBytes {
			starts = append(starts, len(e.buf))
		}
		offset := len(e.buf) - starts[len(starts)-1]
		fences.Rows = append(fences.Rows, fence{r.key(row), uint64(len(starts)), uint64(offset), uint64(row)})
		e.buf, row = appendPage(e.buf, &r, row, r.pageEnd(row), salt+uint64(len(fences.Rows)))
	}
	starts = append(starts, len(e.buf))
	fences.Rows = append(fences.Rows, fence{First: Key{uint64(r.Width)}, Part: uint64(len(starts)), Row: uint64(r.Len())})
	raw := fences.Raw()
	parts := [][]byte{pack(nil, &raw, 0, raw.Len(), salt)}
	for i := 1; i < len(starts); i++ {
		parts = append(parts, e.buf[starts[i-1]:starts[i]])
	}
	return parts
}

// Decoder appends a stored table to Into, given its parts in order.
type Decoder struct {
	Name string
	Into Raw

	dir             *Directory
	parts, page, at int
}

// Add takes the next part.
func (d *Decoder) Add(part []byte) (err error) {
	if d.parts++; d.parts == 1 {
		if d.dir, err = ParseDirectory(d.Name, part); err != nil {
			return err
		}
		if d.Into.Width == 0 {
			d.Into.Width = d.dir.Width()
		}
		d.at = d.Into.Len()
		d.Into.Words = Grow(d.Into.Words, d.dir.row(d.dir.pages())*d.Into.Width)
		return nil
	}
	if err := d.Into.unpack(part, d.dir.salt+uint64(d.page+1), 1); err != nil {
		return err
	}
	for d.page < d.dir.pages() && int(d.dir.word(d.page, fencePart)) < d.parts {
		d.page++
	}
	return nil
}

// Finish reports an error unless the parts made up the whole table.
func (d *Decoder) Finish() error {
	if d.dir == nil || d.Into.Len()-d.at != d.dir.row(d.dir.pages()) {
		return fmt.Errorf("%w: pages are missing", ErrDamaged)
	}
	return nil
}

// Check reports an error unless the parts are the whole of the named table.
func Check(name string, parts [][]byte) error {
	d := Decoder{Name: name}
	for _, part := range parts {
		if err := d.Add(part); err != nil {
			return err
		}
	}
	return d.Finish()
}

// pageEnd ends a page early where a run of positions does, at the end of a large
// block. The jump to the next block's would widen several columns of every row.
func (r *Raw) pageEnd(from int) int {
	const worthAPage = 64 // rows that follow the jump
	to := min(from+pageRows, r.Len())
	inRun := func(first, rows int) bool {
		return r.Words[(first+rows-1)*r.Width]-r.Words[first*r.Width] == uint64(rows-1)
	}
	if to-from < pageRows || inRun(from, pageRows) || !inRun(from, 2) {
		return to
	}
	jump := from + sort.Search(pageRows, func(i int) bool { return !inRun(from, i+1) })
	if jump+worthAPage <= r.Len() && inRun(jump, worthAPage) {
		return jump
	}
	return to
}
