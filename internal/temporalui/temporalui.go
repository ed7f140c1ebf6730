// Package temporalui serves Temporal's own web UI, read-only and for one namespace.
//
// It takes the UI's files from Temporal's ui-server, but not its server, which would open a port
// and dial Temporal itself. The UI's calls go through Assay's client, with its certificates and key.
// It checks nobody's role: the web app does.
package temporalui

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"io/fs"
	"net/http"
	"net/url"
	"regexp"
	"sync"

	"github.com/klauspost/compress/gzhttp"
	"github.com/temporalio/ui-server/v2/ui"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"
)

const base = "/temporal"

// New returns the handler of /temporal/, which does nothing until its first request.
// /temporal/jobs/ID leads to the latest run of that job's workflow.
func New(c client.Client, namespace string) http.Handler {
	routes := sync.OnceValues(func() (http.Handler, error) { return newRoutes(c, namespace) })
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h, err := routes()
		if err != nil {
			http.Error(w, "The Temporal UI cannot start: "+err.Error(), http.StatusInternalServerError)
			return
		}
		h.ServeHTTP(w, r)
	})
}

func newRoutes(c client.Client, namespace string) (http.Handler, error) {
	all, err := ui.Assets()
	if err != nil {
		return nil, err
	}
	assets, err := fs.Sub(all, "local")
	if err != nil {
		return nil, err
	}
	index, err := fs.ReadFile(assets, "index.html")
	if err != nil {
		return nil, err
	}
	mux := http.NewServeMux()
	mux.Handle("GET "+base+"/", page(index))
	files := http.StripPrefix(base, http.FileServerFS(assets))
	mux.HandleFunc("GET "+base+"/_app/", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "private, max-age=86400") // their names have their hashes
		files.ServeHTTP(w, r)
	})
	mux.HandleFunc("GET "+base+"/jobs/{id}", func(w http.ResponseWriter, r *http.Request) {
		found, err := c.DescribeWorkflowExecution(r.Context(), r.PathValue("id"), "")
		switch run := found.GetWorkflowExecutionInfo().GetExecution(); {
		case errors.As(err, new(*serviceerror.NotFound)):
			http.Error(w, "Temporal has no workflow of this job. It forgets one some time after its end.", http.StatusNotFound)
		case err != nil:
			http.Error(w, "Temporal did not answer. Try again in a moment.", http.StatusServiceUnavailable)
		default:
			path := base + "/namespaces/" + url.PathEscape(namespace) + "/workflows/" + url.PathEscape(run.GetWorkflowId()) + "/" + run.GetRunId() + "/timeline"
			http.Redirect(w, r, path, http.StatusSeeOther)
		}
	})
	return gzhttp.GzipHandler(mux), addAPI(mux, c, namespace)
}

// page serves the UI's one page under base, with a policy that admits its own script alone.
// The UI sets styles inline, which can fetch nothing from outside.
func page(index []byte) http.HandlerFunc {
	index = regexp.MustCompile(`<meta http-equiv="content-security-policy"[^>]*>`).ReplaceAllLiteral(index, []byte(`<link rel="icon" href="/static/icon.svg">`))
	index = bytes.ReplaceAll(index, []byte(`base: ""`), []byte(`base: "`+base+`"`))
	index = bytes.ReplaceAll(index, []byte(`"/_app/`), []byte(`"`+base+`/_app/`))
	policy := "default-src 'none'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; manifest-src data:; connect-src 'self'; " +
		"form-action 'self'; base-uri 'none'; frame-ancestors 'none'; script-src 'self'"
	for _, script := range regexp.MustCompile(`(?s)<script>(.*?)</script>`).FindAllSubmatch(index, -1) {
		sum := sha256.Sum256(script[1])
		policy += " 'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	}
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = w.Write(index) // the browser has gone
	}
}
