package web

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"html/template"
	"mime"
	"net/http"
	"regexp"
	"slices"
	"sync"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/assay-btc/assay/internal/settings"
	"github.com/assay-btc/assay/internal/version"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// reportTemplates are the pages', but spell every txid and address out.
var reportTemplates = sync.OnceValue(func() *template.Template {
	return parseTemplates().Funcs(template.FuncMap{"short": func(id string) string { return id }})
})

// appLink matches only what templates wrote, since quotes in users' text are escaped.
var appLink = regexp.MustCompile(` href="[/?][^"]*"`)

type report struct {
	reportSubject
	ID, Version, Policy string
	Made                int64
	Style               template.CSS
	Body                template.HTML
	Status              *assayv1.Status
	Labels              *assayv1.ListLabelsResponse
	// Changed are the graph's settings that are not the defaults.
	Changed []setting
}

// Report makes one printable HTML file, which needs no other and runs no script.
// The id is an address, a case's, or a finding's with or without its "KIND:".
func Report(ctx context.Context, api assayv1.GatewayServiceClient, id string) ([]byte, error) {
	c := client{api, ctx}
	r, err := c.report(id)
	if err != nil {
		return nil, err
	}
	var style, body, html bytes.Buffer
	for _, name := range []string{"static/base.css", "static/report.css"} {
		text, _ := files.ReadFile(name) // it is embedded
		style.Write(text)
	}
	if err := reportTemplates().ExecuteTemplate(&body, r.Template, r.Data); err != nil {
		return nil, err
	}
	sum := sha256.Sum256(style.Bytes())
	r.Policy = "default-src 'none'; img-src data:; style-src 'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	r.Style, r.Body = template.CSS(style.String()), template.HTML(appLink.ReplaceAllString(body.String(), ""))
	err = reportTemplates().ExecuteTemplate(&html, "report", r)
	return html.Bytes(), err
}

// report takes several calls, and starts again if a block or a label came between them.
func (c client) report(id string) (r *report, err error) {
	const tries = 5
	for range tries {
		if r, err = c.basis(); err != nil {
			return nil, err
		}
		if r.reportSubject, err = c.subjectOf(id); err != nil {
			return nil, err
		}
		after, err := c.basis()
		if err != nil {
			return nil, err
		}
		if after.Status.GetDigest() == r.Status.GetDigest() && after.Labels.GetLabelsVersion() == r.Labels.GetLabelsVersion() {
			r.ID, r.Version, r.Made = id, version.String(), time.Now().Unix()
			r.Changed, err = changedSettings(r.Status)
			return r, err
		}
	}
	return nil, status.Error(codes.Aborted, "the graph or the labels kept changing while the report was made; try again once the scan has caught up")
}

func (c client) basis() (r *report, err error) {
	r = new(report)
	if r.Status, err = c.api.GetStatus(c.ctx, &assayv1.GetStatusRequest{}); err == nil {
		r.Labels, err = c.api.ListLabels(c.ctx, &assayv1.ListLabelsRequest{})
	}
	return r, err
}

func changedSettings(s *assayv1.Status) ([]setting, error) {
	defaults, err := settings.Parse(nil)
	if err != nil {
		return nil, err
	}
	tree, err := settings.Struct(defaults)
	usual := flatten(tree)
	return slices.DeleteFunc(flatten(s.GetSettings()), func(s setting) bool { return slices.Contains(usual, s) }), err
}

func downloadReport(w http.ResponseWriter, r *request) error {
	id := r.PathValue("id")
	html, err := Report(r.ctx, r.api, id)
	if err != nil {
		return err
	}
	name := "assay-" + regexp.MustCompile(`\W+`).ReplaceAllString(id, "-") + ".html"
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	send(w, http.StatusOK, bytes.NewBuffer(html))
	return nil
}
