package elliptic

import (
	"fmt"
	"os"

	"github.com/assay-btc/assay/internal/sheet"
)

var idHeaders = []string{"txId", "id"}

// pair is a row of a table of two columns, the first of which is an id.
type pair struct {
	line  int
	id    uint64
	value string
}

// readPairs reads such a table, given the headers that each column may have.
func readPairs(path string, ids, values []string) ([]pair, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	s, err := sheet.Parse(data, sheet.Layout{Columns: [][]string{ids, values}, IsKey: isNumber})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for _, row := range s.Comments {
		if isErrorCell(row.Cells[0]) {
			return nil, fmt.Errorf("%s: line %d: %.40q is not an id", path, row.Line, row.Cells[0])
		}
	}
	if !s.Has(values[0]) {
		return nil, fmt.Errorf("%s lacks the header %s,%s", path, ids[0], values[0])
	}
	pairs := make([]pair, len(s.Rows))
	for i, row := range s.Rows {
		pairs[i] = pair{line: row.Line, value: s.Cell(row, values[0])}
		if err = s.Check(row); err == nil {
			pairs[i].id, err = parseID(s.Cell(row, ids[0]))
		}
		if err != nil {
			return nil, fmt.Errorf("%s: line %d: %w", path, row.Line, err)
		}
	}
	return pairs, nil
}
