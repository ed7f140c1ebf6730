// Package sheet reads a table or a plain list as people and spreadsheets save
// it: with any common separator, titles, comments and empty rows, and with or
// without a header.
package sheet

import (
	"fmt"
	"slices"
	"strings"
)

// Layout says what a caller looks for.
type Layout struct {
	// Columns gives the headers that each column may have, the best first. The
	// first is the column's name. Only letters and digits count, in any case.
	// Columns[0] is the key, which is found without a header too.
	Columns [][]string
	// IsKey says whether a cell has a key's shape. It should accept a mistyped
	// key, so that the row counts as data and the caller can report it.
	IsKey func(cell string) bool
}

// Row is a record. Its cells are trimmed, and the last is not empty.
type Row struct {
	// Line is where it starts in the file, from 1.
	Line  int
	Cells []string

	// width also counts the empty cells at the end.
	width int
}

// Sheet is a table's rows, and where its columns are.
type Sheet struct {
	// Rows leaves out comments, empty rows and repeats of the header.
	Rows []Row
	// Header has no cells if there is none.
	Header Row
	// Titles are the rows above the data, apart from the header and the comments.
	Titles []Row
	// Comments are the rows that start with #.
	Comments  []Row
	Separator rune

	key     string
	columns map[string]int
}

// Parse reads a file. One with no data gives no rows and no error.
func Parse(data []byte, layout Layout) (*Sheet, error) {
	text, err := Text(data)
	if err != nil {
		return nil, err
	}
	s := &Sheet{Separator: layout.separator(text), key: layout.Columns[0][0]}
	rows := slices.Collect(records(text, s.Separator))
	top := layout.top(rows)
	if err := s.findColumns(layout, rows, top); err != nil {
		return nil, err
	}
	key := s.columns[s.key]
	for i, row := range rows {
		// A # may also start the first cell of a row, such as a case number.
		keyed := key > 0 && key < len(row.Cells) && layout.IsKey(row.Cells[key]) && !strings.HasPrefix(row.Cells[0], "# ")
		switch {
		case i == top.header || slices.Equal(row.Cells, s.Header.Cells):
		case row.isComment() && !keyed:
			s.Comments = append(s.Comments, row)
		case i < top.header || top.header < 0 && i < top.data:
			s.Titles = append(s.Titles, row)
		case top.header < 0:
			s.Rows = append(s.Rows, layout.splitNote(row))
		default:
			s.Rows = append(s.Rows, row)
		}
	}
	return s, nil
}

func (s *Sheet) findColumns(layout Layout, rows []Row, top top) (err error) {
	s.columns = map[string]int{}
	if top.header >= 0 {
		s.Header = rows[top.header]
		if s.columns, err = layout.match(s.Header); err != nil {
			return err
		}
	}
	if s.Has(s.key) {
		return nil
	}
	if top.data < 0 {
		s.columns[s.key] = 0
		return nil
	}
	first := layout.splitNote(rows[top.data])
	at := slices.IndexFunc(first.Cells, layout.IsKey)
	if slices.ContainsFunc(first.Cells[at+1:], layout.IsKey) {
		return fmt.Errorf("line %d: more than one column could be the %s; give the right one the header %q", first.Line, s.key, s.key)
	}
	for name, column := range s.columns {
		if column == at {
			delete(s.columns, name)
		}
	}
	s.columns[s.key] = at
	return nil
}

// Has says whether the table has a column of the layout.
func (s *Sheet) Has(column string) bool {
	_, has := s.columns[column]
	return has
}

// Cell is "" if the table or the row lacks the column.
func (s *Sheet) Cell(row Row, column string) string {
	if at, has := s.columns[column]; has && at < len(row.Cells) {
		return row.Cells[at]
	}
	return ""
}

// Check fails for a row whose cells may have slipped into the wrong columns.
func (s *Sheet) Check(row Row) error {
	if width := s.Header.width; width > 0 && len(row.Cells) > width {
		return fmt.Errorf("it has %d cells and the header has %d; put quotes round a text that holds %q", len(row.Cells), width, s.Separator)
	}
	return nil
}
