package sheet

import (
	"bufio"
	"encoding/csv"
	"errors"
	"iter"
	"strings"
	"unicode"

	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var lineEnds = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n")

// Text decodes a file in UTF-8, or in UTF-16 with a byte order mark, and ends
// its lines with \n. A byte that is neither becomes U+FFFD.
func Text(data []byte) (string, error) {
	decoded, _, err := transform.Bytes(encoding.BOMOverride(encoding.UTF8.NewDecoder()), data)
	text := string(decoded)
	if err != nil || strings.ContainsRune(text, 0) {
		return "", errors.New("it is not a text file; save it as CSV or text in UTF-8")
	}
	if strings.ContainsRune(text, '\r') {
		text = lineEnds.Replace(text)
	}
	return text, nil
}

// Trim removes spaces, and the invisible marks that come with text copied from a page.
func Trim(text string) string {
	return strings.TrimFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || r == '\x1a' || r > unicode.MaxASCII && unicode.Is(unicode.Cf, r)
	})
}

// records gives the rows that are not empty.
func records(text string, separator rune) iter.Seq[Row] {
	return func(yield func(Row) bool) {
		buffer := bufio.NewReader(nil)
		for line := 1; text != ""; {
			cells, size := record(text, separator, buffer)
			row := Row{Line: line, width: len(cells)}
			for i := range cells {
				if cells[i] = unguard(Trim(cells[i])); cells[i] != "" {
					row.Cells = cells[:i+1]
				}
			}
			if row.Cells != nil && !yield(row) {
				return
			}
			line, text = line+strings.Count(text[:size], "\n"), text[size:]
		}
	}
}

// record reads the cells at the start of text. A stray quote spoils at most its
// own line, where a lenient CSV reader would let it swallow the lines after.
func record(text string, separator rune, buffer *bufio.Reader) (cells []string, size int) {
	line, _, _ := strings.Cut(text, "\n")
	size = min(len(line)+1, len(text))
	if !strings.Contains(line, `"`) {
		return strings.Split(line, string(separator)), size
	}
	reader := func(text string, lazy bool) *csv.Reader {
		buffer.Reset(strings.NewReader(text))
		r := csv.NewReader(buffer)
		r.Comma, r.TrimLeadingSpace, r.LazyQuotes = separator, separator != '\t', lazy
		return r
	}
	if !strings.HasPrefix(line, "#") {
		strict := reader(text, false)
		if cells, err := strict.Read(); err == nil {
			return cells, int(strict.InputOffset())
		}
	}
	cells, _ = reader(spaceAfterQuote(separator).Replace(Trim(line)), true).Read() // a lazy reader takes any line
	return cells, size
}

func spaceAfterQuote(separator rune) *strings.Replacer {
	return strings.NewReplacer(`" `+string(separator), `"`+string(separator))
}

// unguard undoes what keeps a spreadsheet from reading a text as a number or a formula.
func unguard(cell string) string {
	switch {
	case len(cell) > 2 && strings.HasPrefix(cell, `="`) && strings.Index(cell[2:], `"`) == len(cell)-3:
		return cell[2 : len(cell)-1]
	case len(cell) > 1 && cell[0] == '\'' && strings.ContainsRune("=+-@", rune(cell[1])):
		return cell[1:]
	}
	return cell
}

// isComment also takes the fence round a table that was copied from Markdown.
func (r Row) isComment() bool {
	return strings.HasPrefix(r.Cells[0], "#") || strings.HasPrefix(r.Cells[0], "```")
}
