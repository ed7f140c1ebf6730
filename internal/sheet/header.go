package sheet

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// sampleRows is how many rows decide the separator.
const sampleRows = 200

// Fold keeps a text's letters and digits, in lower case.
func Fold(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKC.String(text))
}

// match finds the layout's columns in a row. It returns them even with an error.
func (l Layout) match(row Row) (columns map[string]int, err error) {
	folded := make([]string, len(row.Cells))
	for i, cell := range row.Cells {
		folded[i] = Fold(cell)
	}
	columns = map[string]int{}
	for _, headers := range l.Columns {
		for _, header := range headers {
			if at := slices.Index(folded, Fold(header)); at >= 0 {
				if columns[headers[0]] = at; slices.Contains(folded[at+1:], folded[at]) {
					err = fmt.Errorf("line %d: two columns have the header %q; rename one", row.Line, row.Cells[at])
				}
				break
			}
		}
	}
	return columns, err
}

// top is where a table starts: the indexes of its header and of the first row
// with a key, or -1, and how many columns the header names.
type top struct{ header, data, named int }

func (l Layout) top(rows []Row) top {
	t := top{header: -1, data: -1}
	for i, row := range rows {
		if !row.isComment() && slices.ContainsFunc(l.splitNote(row).Cells, l.IsKey) {
			t.data = i
			break
		}
		if i >= sampleRows {
			continue
		}
		columns, _ := l.match(row)
		_, keyed := columns[l.Columns[0][0]]
		// A lone word or a comment is a header only if it names the key.
		if len(columns) >= max(t.named, 1) && (keyed || len(row.Cells) > 1 && !row.isComment()) && (!row.isComment() || len(row.Cells) > 1) {
			t.header, t.named = i, len(columns)
		}
	}
	return t
}

// splitNote parts a key from the note that follows it in a plain list.
func (l Layout) splitNote(row Row) Row {
	if len(row.Cells) > 1 || l.IsKey(row.Cells[0]) {
		return row
	}
	if key, note, found := strings.Cut(row.Cells[0], " "); found && l.IsKey(key) {
		row.Cells = []string{key, strings.TrimLeft(note, " #")}
	}
	return row
}

// separator is the one that names the most columns, and then finds the most keys.
func (l Layout) separator(text string) rune {
	best, bestScore := ',', -1
	for _, separator := range ",;\t|" {
		var rows []Row
		score := 0
		for row := range records(text, separator) {
			if slices.ContainsFunc(row.Cells, l.IsKey) {
				score++
			}
			if rows = append(rows, row); len(rows) == sampleRows {
				break
			}
		}
		if score += l.top(rows).named * (sampleRows + 1); score > bestScore {
			best, bestScore = separator, score
		}
	}
	return best
}
