package web

import (
	"bytes"
	"cmp"
	"html/template"
	"net/http"
	"sync"

	"github.com/assay-btc/assay/internal/rpc"
)

// templates are parsed on first use, which most commands never make.
var templates = sync.OnceValue(parseTemplates)

func parseTemplates() *template.Template {
	return template.Must(template.New("").Funcs(functions).ParseFS(files, "templates/*.html"))
}

type area struct{ Name, Path string }

var areas = []area{
	{"Explore", "/"}, {"Findings", "/findings"}, {"Trace", "/trace"}, {"Cases", "/cases"}, {"Screen", "/screen"},
	{"Models", "/models"}, {"Studies", "/studies"}, {"Operate", "/operate"},
}

// show draws a page whole before it sends any, so that a fault gives an error and not half a page.
func show(w http.ResponseWriter, r *request, name string, p page) error {
	frame := struct {
		page
		Caller rpc.Caller
		Areas  []area
		Query  string
	}{p, r.caller, areas, r.URL.Query().Get("q")}
	var html bytes.Buffer
	t := templates()
	if err := cmp.Or(t.ExecuteTemplate(&html, "top", frame), t.ExecuteTemplate(&html, name, p.Data), t.ExecuteTemplate(&html, "bottom", nil)); err != nil {
		return err
	}
	send(w, cmp.Or(p.Status, http.StatusOK), &html)
	return nil
}

func send(w http.ResponseWriter, status int, html *bytes.Buffer) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = html.WriteTo(w) // the browser has gone
}
