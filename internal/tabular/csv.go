package tabular

import (
	"strings"

	"github.com/assay-btc/assay/internal/render"
)

// AppendHeader appends the line of the columns' names.
func (t *Table) AppendHeader(dst []byte) []byte {
	for _, c := range t.Columns {
		dst = append(append(dst, c.Name...), ',')
	}
	dst[len(dst)-1] = '\n'
	return dst
}

// AppendCSV appends the rows, without a header.
func (t *Table) AppendCSV(dst []byte) []byte {
	for row := range t.Rows {
		for i := range t.Columns {
			dst = append(t.Columns[i].cell(dst, row), ',')
		}
		dst[len(dst)-1] = '\n'
	}
	return dst
}

// appendText always quotes, so that a text stays one cell whichever separator a spreadsheet assumes.
func appendText(dst []byte, text string) []byte {
	return append(append(append(dst, '"'), strings.ReplaceAll(render.Cell(text), `"`, `""`)...), '"')
}
