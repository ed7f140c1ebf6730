// Package summary words what models, studies and jobs have to tell, once for the terminal and the web app.
package summary

import "fmt"

// Part is some lines of text, and then perhaps a table.
type Part struct {
	Lines []string
	// Head is empty for a table of names and their values.
	Head []string
	Rows [][]string
	// Named says that each row starts with a txid or an address.
	Named bool
}

func (p *Part) say(format string, args ...any) {
	p.Lines = append(p.Lines, fmt.Sprintf(format, args...))
}

func (p *Part) row(cells ...string) { p.Rows = append(p.Rows, cells) }

// Figure gives a measure to three places, or a dash if it is undefined.
func Figure(value *float64) string { return defined("%.3f", value) }

func defined(format string, value *float64) string {
	if value == nil {
		return "-"
	}
	return fmt.Sprintf(format, *value)
}
