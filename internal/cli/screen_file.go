package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/assay-btc/assay/internal/sheet"
)

var subjectLayout = sheet.Layout{
	Columns: [][]string{slices.Concat(sheet.AddressHeaders, []string{"subject", "deposit", "outpoint", "txid", "tx hash", "transaction id", "transaction hash"}), {"vout", "output index"}},
	IsKey:   sheet.LooksLikeAddress,
}

// readSubjects keeps every row that has anything in it, so that a bad one is
// answered as invalid and not dropped.
func readSubjects(path string) (subjects []string, err error) {
	data, err := readTable(path)
	if err != nil {
		return nil, err
	}
	t, err := sheet.Parse(data, subjectLayout)
	if err != nil {
		return nil, err
	}
	for _, row := range t.Rows {
		subject := cmp.Or(t.Cell(row, "address"), fmt.Sprintf("(nothing on line %d)", row.Line))
		if vout := t.Cell(row, "vout"); vout != "" && len(subject) == 64 {
			subject += ":" + vout
		}
		subjects = append(subjects, subject)
	}
	if len(subjects) == 0 {
		return nil, errors.New("it has no address and no deposit")
	}
	return subjects, nil
}
