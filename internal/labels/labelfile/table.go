package labelfile

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/assay-btc/assay/internal/labels"
	"github.com/assay-btc/assay/internal/sheet"
)

// walletExplorer is the origin of rows that each name a cluster of addresses.
const walletExplorer = "walletexplorer"

// walletTitle is the comment with which WalletExplorer starts a wallet's addresses.
var walletTitle = regexp.MustCompile(`^#Wallet (\S+) \(`)

func (f *File) readTable(text string) error {
	s, err := sheet.Parse([]byte(text), sheet.Layout{Columns: headers[:], IsKey: sheet.LooksLikeAddress})
	if err != nil {
		return err
	}
	var shared row
	if len(s.Comments) > 0 {
		if title := walletTitle.FindStringSubmatch(s.Comments[0].Cells[0]); title != nil {
			shared[label], shared[origin] = title[1], walletExplorer
		}
	}
	headed := s.Header.Cells != nil
	for _, title := range s.Titles {
		if !headed {
			f.warn("line %d holds no address, and was taken for a title", title.Line)
		}
	}
	for _, cells := range s.Rows {
		if err := s.Check(cells); err != nil {
			f.skip(cells.Line, err)
			continue
		}
		r := shared
		for field := range r {
			r[field] = cmp.Or(s.Cell(cells, headers[field][0]), r[field])
		}
		if !headed {
			r.fillUnheaded(cells.Cells)
		}
		f.add(cells.Line, &r)
	}
	return nil
}

// fillUnheaded reads the words beside an address: the last that names a category
// is that, and the first of the others is the label.
func (r *row) fillUnheaded(cells []string) {
	words := slices.DeleteFunc(slices.Clone(cells), func(cell string) bool {
		return cell == r[address] || !strings.ContainsFunc(cell, unicode.IsLetter)
	})
	for i, word := range slices.Backward(words) {
		if labels.ParseCategory(word) != "" {
			r[category], words = word, slices.Delete(words, i, i+1)
			break
		}
	}
	if len(words) > 0 {
		r[label] = words[0]
	}
}
