// Package tabular writes one description of a table as Parquet or as CSV. A
// column is a function of the row's number, so the data stays where it is.
package tabular

import (
	"strconv"

	"github.com/parquet-go/parquet-go/format"
)

// Table is some rows of some columns.
type Table struct {
	Name    string
	Rows    int
	Columns []Column
}

// Column is a name, a type and the cells.
type Column struct {
	Name     string
	kind     format.Type
	encoding format.Encoding
	// fill puts the rows of a Parquet page into it, from a first one on.
	fill func(p *page, first int)
	// cell appends a CSV cell, which is empty for a null.
	cell func(dst []byte, row int) []byte
}

// Int is a column of integers that are all known.
func Int[N ~int | ~int64 | ~uint64 | ~int32 | ~uint32](name string, at func(row int) N) Column {
	return Column{name, format.Int64, format.DeltaBinaryPacked, func(p *page, first int) {
		p.ints = p.ints[:len(p.known)]
		for i := range p.ints {
			p.ints[i] = int64(at(first + i))
		}
	}, func(dst []byte, row int) []byte { return strconv.AppendInt(dst, int64(at(row)), 10) }}
}

// MaybeInt is a column of integers, null where at says false.
func MaybeInt(name string, at func(row int) (int64, bool)) Column {
	return Column{name, format.Int64, format.DeltaBinaryPacked, func(p *page, first int) {
		for i := range p.known {
			if n, known := at(first + i); known {
				p.ints = append(p.ints, n)
			} else {
				p.null(i)
			}
		}
	}, maybeCell(at, func(dst []byte, n int64) []byte { return strconv.AppendInt(dst, n, 10) })}
}

// Float is a column of numbers, null where at says false.
func Float(name string, at func(row int) (float64, bool)) Column {
	return Column{name, format.Double, format.Plain, maybeFill(at, (*page).addFloat),
		maybeCell(at, func(dst []byte, n float64) []byte { return strconv.AppendFloat(dst, n, 'f', -1, 64) })}
}

// Bool is a column of truths that are all known.
func Bool(name string, at func(row int) bool) Column {
	return Column{name, format.Boolean, format.Plain, func(p *page, first int) {
		for i := range p.known {
			p.addBool(i, at(first+i))
		}
	}, func(dst []byte, row int) []byte { return strconv.AppendBool(dst, at(row)) }}
}

// Word is a column of Assay's own spellings, such as txids and addresses, which
// CSV need not guard or quote. An empty one is null.
func Word(name string, at func(row int) []byte) Column {
	return wordColumn(name, format.Plain, at, (*page).addBytes)
}

// SharedWord is Word where many rows give the very same bytes in memory, which
// must not change. Parquet stores those once.
func SharedWord(name string, at func(row int) []byte) Column {
	return wordColumn(name, format.RLEDictionary, at, (*page).addShared)
}

func wordColumn(name string, encoding format.Encoding, at func(row int) []byte, add func(*page, []byte)) Column {
	return Column{name, format.ByteArray, encoding, func(p *page, first int) {
		for i := range p.known {
			if word := at(first + i); len(word) > 0 {
				add(p, word)
			} else {
				p.null(i)
			}
		}
	}, func(dst []byte, row int) []byte { return append(dst, at(row)...) }}
}

// Text is a column of anybody's text, which stays text in a spreadsheet. An empty one is null.
func Text(name string, at func(row int) string) Column {
	known := func(row int) (string, bool) { text := at(row); return text, text != "" }
	return Column{name, format.ByteArray, format.Plain, maybeFill(known, (*page).addText), maybeCell(known, appendText)}
}

func maybeFill[T any](at func(row int) (T, bool), add func(*page, T)) func(*page, int) {
	return func(p *page, first int) {
		for i := range p.known {
			if v, known := at(first + i); known {
				add(p, v)
			} else {
				p.null(i)
			}
		}
	}
}

func maybeCell[T any](at func(row int) (T, bool), spell func([]byte, T) []byte) func([]byte, int) []byte {
	return func(dst []byte, row int) []byte {
		if v, known := at(row); known {
			return spell(dst, v)
		}
		return dst
	}
}
