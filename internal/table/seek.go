package table

import (
	"encoding/binary"
	"fmt"
	"sort"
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
	c := cursor{dir: d, read: read, number: -1}
	for i, span := range q.Spans {
		from, err := c.search(func(k Key) bool { return !k.Less(span.From) })
		if err != nil {
			return a, err
		}
		to, err := c.search(span.To.Less)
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

// cursor holds one checked page of a table.
type cursor struct {
	dir    *Directory
	read   PartReader
	number int
	page   page
	buf    []byte
}

// search finds the first row whose key passes a test that is monotonic in key order.
func (c *cursor) search(passes func(Key) bool) (int, error) {
	fences, pages, n := c.dir.fences, c.dir.pages(), c.number
	if n < 0 || passes(fences[n].First) || n+1 < pages && !passes(fences[n+1].First) {
		if n = sort.Search(pages, func(i int) bool { return passes(fences[i].First) }) - 1; n < 0 {
			return 0, nil
		}
		if err := c.load(n); err != nil {
			return 0, err
		}
	}
	return int(fences[n].Row) + sort.Search(c.page.rows, func(i int) bool { return passes(c.page.key(i)) }), nil
}

func (c *cursor) copyTo(r *Raw, from, to int) error {
	fences := c.dir.fences
	for from < to {
		if n := c.number; n < 0 || from < int(fences[n].Row) || from >= int(fences[n+1].Row) {
			n = sort.Search(len(fences), func(i int) bool { return int(fences[i].Row) > from }) - 1
			if err := c.load(n); err != nil {
				return err
			}
		}
		first := int(fences[c.number].Row)
		end := min(to, first+c.page.rows)
		if err := c.page.copyTo(r, from-first, end-first); err != nil {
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
	f := c.dir.fences[n]
	err := c.read(int(f.Part), func(part []byte) error {
		if uint64(len(part)) < f.Offset+pageHeader {
			return fmt.Errorf("%w: a page is missing", ErrDamaged)
		}
		part = part[f.Offset:]
		c.buf = append(c.buf[:0], part[:min(len(part), int(binary.LittleEndian.Uint32(part)))]...)
		return nil
	})
	if err != nil {
		return err
	}
	c.number = n
	return c.page.parse(c.buf, c.dir.salt+uint64(n+1))
}
