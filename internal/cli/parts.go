package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/assay-btc/assay/internal/summary"
	"github.com/assay-btc/assay/internal/words"
)

// showParts leaves a blank line between parts, and skips a table that has no rows.
func showParts(w io.Writer, parts ...summary.Part) {
	gap := ""
	for _, p := range parts {
		if len(p.Lines)+len(p.Rows) == 0 {
			continue
		}
		fmt.Fprint(w, gap)
		gap = "\n"
		for _, line := range p.Lines {
			fmt.Fprintln(w, words.Plain(line))
		}
		indent := "  "
		if len(p.Head) > 0 && len(p.Rows) > 0 {
			fmt.Fprintln(w, strings.ToUpper(tabbed(p.Head)))
			indent = ""
		}
		for _, row := range p.Rows {
			fmt.Fprintln(w, indent+tabbed(row))
		}
	}
}

func tabbed(cells []string) string {
	plain := make([]string, len(cells))
	for i, cell := range cells {
		plain[i] = words.Plain(cell)
	}
	return strings.Join(plain, "\t")
}
