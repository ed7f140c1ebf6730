// Package subjects reads users' lists of addresses and deposits.
package subjects

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/assay-btc/assay/internal/labels"
	"github.com/assay-btc/assay/internal/sheet"
)

var layout = sheet.Layout{
	Columns: [][]string{slices.Concat(sheet.AddressHeaders, []string{"subject", "deposit", "outpoint", "txid", "tx hash", "transaction id", "transaction hash"}), {"vout", "output index"}},
	IsKey:   sheet.LooksLikeAddress,
}

// cellError is what a spreadsheet puts for a failed formula, such as #N/A.
var cellError = regexp.MustCompile(`^#(N/A|NV|[A-Z/0]+[!?])$`)

// Parse keeps every row that has anything in it, so that a bad one is
// answered as invalid and not dropped. It gives the lines of titles and comments apart.
func Parse(data []byte) (subjects []string, skipped []int, err error) {
	t, err := sheet.Parse(data, layout)
	if err != nil {
		return nil, nil, err
	}
	rows := t.Rows
	for _, row := range slices.Concat(t.Titles, t.Comments) {
		if cellError.MatchString(row.Cells[0]) {
			rows = append(rows, row)
		} else {
			skipped = append(skipped, row.Line)
		}
	}
	slices.Sort(skipped)
	slices.SortFunc(rows, func(a, b sheet.Row) int { return a.Line - b.Line })
	for _, row := range rows {
		subject := cmp.Or(t.Cell(row, "address"), fmt.Sprintf("(nothing on line %d)", row.Line))
		if other := strayAddress(t, row); other != "" {
			return nil, nil, fmt.Errorf("line %d: %s is outside the column of addresses; put one on each line, or give each column a header", row.Line, other)
		}
		if vout := t.Cell(row, "vout"); vout != "" && len(subject) == 64 && strings.Trim(subject, "0123456789abcdefABCDEF") == "" {
			subject += ":" + vout
		}
		subjects = append(subjects, subject)
	}
	if len(subjects) == 0 {
		return nil, nil, errors.New("it has no address and no deposit")
	}
	return subjects, skipped, nil
}

// strayAddress finds an address or txid that would go unscreened, in a cell that no header explains.
func strayAddress(t *sheet.Sheet, row sheet.Row) string {
	for _, cell := range row.Cells[min(len(t.Header.Cells), len(row.Cells)):] {
		if cell == t.Cell(row, "address") {
			continue
		}
		for word := range strings.FieldsFuncSeq(cell, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
			if !sheet.LooksLikeAddress(word) {
				continue
			}
			if _, err := labels.ParseSubject(word); err == nil {
				return word
			}
		}
	}
	return ""
}

// SkippedNote names the lines that Parse gave apart.
func SkippedNote(path, verb string, lines []int) string {
	const most = 20
	list := strings.Trim(fmt.Sprint(lines[:min(len(lines), most)]), "[]")
	if len(lines) > most {
		list += fmt.Sprintf(" and %d more", len(lines)-most)
	}
	return fmt.Sprintf("%s: not %s, as titles or comments: line %s", path, verb, list)
}
