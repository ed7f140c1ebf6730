package web

import "fmt"

// pageRows is how many rows a page of a long table has.
const pageRows = 50

// pager is the dot of the "pager" template.
type pager struct{ First, Next string }

// pager links the pages of a list whose place is in one field of the query. Next is empty on the last.
func (r *request) pager(field, next string) (p pager) {
	if r.text(field) != "" {
		p.First = r.with(field, "")
	}
	if next != "" {
		p.Next = r.with(field, next)
	}
	return p
}

// pagerOf is pager for a list that is paged by the number of its first row.
func (r *request) pagerOf(field string, first, rows int) pager {
	if first+pageRows >= rows {
		return r.pager(field, "")
	}
	return r.pager(field, fmt.Sprint(first+pageRows))
}
