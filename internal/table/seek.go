package table

import (
	"encoding/binary"
	"fmt"
	"sort"
	"sync"
)

// Span is the keys from From to To, both included.
type Span struct{ From, To Key }

// Query asks a stored table for the rows in each of some spans. Spans in key
// order share page reads.
type Query struct {
	Spans []Span
	// Limit, if not 0, is the most rows to give for one span: the first ones,
	// or with Last the last ones. Rows come in key order either way.
	Limit int
	Last  bool
}

// Answer holds the rows of all spans; those of span i end at row Ends[i].
type Answer struct {
	Rows Raw
	Ends []int
}

// PartReader lends one part of a table to use.
type PartReader func(part int, use func([]byte) error) error

// Seek answers a query, reading only the pages that it needs.
func (d *Directory) Seek(q Query, read PartReader) (Answer, error) {
	a := Answer{Rows: Raw{Width: d.Width()}, Ends: make([]int, len(q.Spans))}
	a.Rows.Words = make([]uint64, 0, len(q.Spans)*a.Rows.Width)
	c := cursors.Get().(*cursor)
	defer cursors.Put(c)
	c.dir, c.read, c.number = d, read, -1
	for i, span := range q.Spans {
		from, err := c.start(span.From)
		if err != nil {
			return a, err
		}
		to, err := c.advance(from, span.To)
		if err != nil {
			return a, err
		}
		if q.Limit > 0 && to-from > q.Limit {
			if q.Last {
				from = to - q.Limit
			} else {
				to = from + q.Limit
			}
		}
		if err := c.copyTo(&a.Rows, from, to); err != nil {
			return a, err
		}
		a.Ends[i] = a.Rows.Len()
	}
	return a, nil
}

var cursors = sync.Pool{New: func() any { return new(cursor) }}

// cursor holds one checked page of a table.
type cursor struct {
	dir         *Directory
	read        PartReader
	number, row int // the page's, and that of its first row
	first, next Key // the first keys of this page and the next
	page        page
	buf         []byte
}

// search finds the first row whose key is above k.
func (c *cursor) search(k Key) (int, error) {
	if n := c.number; n < 0 || k.Less(c.first) || n+1 < c.dir.pages() && !k.Less(c.next) {
		if n = c.dir.pageOf(k); n < 0 {
			return 0, nil
		}
		if err := c.load(n); err != nil {
			return 0, err
		}
	}
	return c.row + above(c.page.keys(), c.page.rows, k), nil
}

// start finds the first row whose key is not below k.
func (c *cursor) start(k Key) (int, error) {
	switch {
	case k == Key{}:
		return 0, nil
	case k[1] == 0:
		k[0]--
	}
	k[1]--
	return c.search(k)
}

// advance is search from a row on, for the usual span of a few rows.
func (c *cursor) advance(from int, k Key) (int, error) {
	if at := from - c.row; c.number >= 0 && at >= 0 {
		for end := min(at+3, c.page.rows); at < end; at++ {
			if c.page.keys().above(at, k) {
				return c.row + at, nil
			}
		}
	}
	return c.search(k)
}

// keyColumns is the first two columns of a page. One that a page lacks is all 0.
type keyColumns [2]column

func (c *keyColumns) above(row int, k Key) bool {
	first := c[0].at(row)
	return first > k[0] || first == k[0] && c[1].at(row) > k[1]
}

// above finds the first of n rows whose key is above k.
func above(c *keyColumns, n int, k Key) int {
	low := 0
	if c[0].width == 0 && c[0].step == 1 { // positions in a row need no search
		if low = int(min(k[0]-min(k[0], c[0].base), uint64(n-1))); c.above(low, k) {
			return low
		}
		return low + 1
	}
	for high := n; low < high; {
		if middle := int(uint(low+high) >> 1); c.above(middle, k) {
			high = middle
		} else {
			low = middle + 1
		}
	}
	return low
}

func (c *cursor) copyTo(r *Raw, from, to int) error {
	for from < to {
		if c.number < 0 || from < c.row || from >= c.row+c.page.rows {
			if err := c.load(sort.Search(c.dir.pages(), func(i int) bool { return c.dir.row(i) > from }) - 1); err != nil {
				return err
			}
		}
		end := min(to, c.row+c.page.rows)
		if err := c.page.copyTo(r, from-c.row, end-c.row); err != nil {
			return err
		}
		from = end
	}
	return nil
}

func (c *cursor) load(n int) error {
	if n == c.number {
		return nil
	}
	c.number, c.row, c.first, c.next = n, c.dir.row(n), c.dir.first(n), c.dir.first(n+1)
	offset := c.dir.word(n, fenceOffset)
	err := c.read(int(c.dir.word(n, fencePart)), func(part []byte) error {
		if uint64(len(part)) < offset+pageHeader {
			return fmt.Errorf("%w: a page is missing", ErrDamaged)
		}
		part = part[offset:]
		c.buf = append(c.buf[:0], part[:min(len(part), int(binary.LittleEndian.Uint32(part)))]...)
		return nil
	})
	if err != nil {
		return err
	}
	return c.page.parse(c.buf, c.dir.salt+uint64(n+1))
}
