// Package web is the web app: pages drawn on the server from the gateway's API,
// which it calls with the token of whoever is signed in. So a page can show and
// do only what that token's role may, and the audit log has every look-up.
//
// Each area has a file of handlers, and a file in templates with the same name.
package web

import (
	"bytes"
	"embed"
	"log/slog"
	"net/http"
	"net/url"
	"unicode/utf8"

	"google.golang.org/grpc"

	"github.com/assay-btc/assay/internal/rpc"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

//go:embed templates static
var files embed.FS

// Site is how browsers reach the app.
type Site struct {
	// Hosts are the names that it answers to, besides loopback's. One may start with "*.".
	Hosts []string
	// Secure says that the port has TLS.
	Secure bool
	// Secret, if set, makes sessions outlive this process, and hold at any that has it too.
	Secret     string
	Invitation *Invitation
}

// Config is what the app needs.
type Config struct {
	Site
	// API has no token of its own, and REST is the handler of /v1/.
	API  grpc.ClientConnInterface
	REST http.Handler
	// Temporal, if set, is the handler of /temporal/.
	Temporal http.Handler
	Tokens   rpc.Tokens
	Log      *slog.Logger
	Audit    *rpc.Audit
}

type app struct {
	Config
	mux      *http.ServeMux
	sessions *sessions
}

// New returns the handler of every path but the API's.
func New(c Config) (http.Handler, error) {
	s, err := newSessions(c.Secret)
	if err != nil {
		return nil, err
	}
	a := &app{Config: c, mux: http.NewServeMux(), sessions: s}
	a.mux.Handle("GET /static/", static())
	a.signInRoutes()
	a.explorerRoutes()
	a.canvasRoutes()
	a.findingRoutes()
	a.screenRoutes()
	a.modelRoutes()
	a.operatorRoutes()
	a.handle("GET /report/{id}", downloadReport)
	// Scripts call the REST API here, with the session in place of a token.
	a.handle("/api/v1/", func(w http.ResponseWriter, r *request) error {
		r.Header.Set("Authorization", "Bearer "+r.token)
		http.StripPrefix("/api", a.REST).ServeHTTP(w, r.Request)
		return nil
	})
	a.handle("/", func(http.ResponseWriter, *request) error { return errNoPage })
	return a.guard(a.mux), nil
}

// handle adds a route for people who are signed in. An error that serve returns
// before it has written anything is shown as a page, or as a panel.
func (a *app) handle(pattern string, serve func(http.ResponseWriter, *request) error) {
	a.mux.HandleFunc(pattern, func(w http.ResponseWriter, raw *http.Request) {
		r := a.signedIn(raw)
		if r == nil {
			a.askToSignIn(w, raw)
			return
		}
		if unescaped, _ := url.QueryUnescape(raw.URL.RequestURI()); !utf8.ValidString(unescaped) {
			a.fail(w, r, invalid("the URL is not valid text"))
			return
		}
		r.api = assayv1.NewGatewayServiceClient(a.API)
		if err := serve(w, r); err != nil {
			a.fail(w, r, err)
		}
	})
}

// page is a whole page.
type page struct {
	Title string
	// Area is the entry of the navigation that it belongs to, if any.
	Area string
	// Wide lets it fill the window.
	Wide bool
	// Styles and Scripts are further files in static. A script is a module.
	Styles, Scripts []string
	// Data is the dot of its template.
	Data any
	// Status is 200 if 0.
	Status int
}

// page adds a route that draws a template within the layout.
func (a *app) page(pattern, template string, load func(*request) (page, error)) {
	a.handle(pattern, func(w http.ResponseWriter, r *request) error {
		p, err := load(r)
		if err != nil {
			return err
		}
		return show(w, r, template, p)
	})
}

// panel adds a route that draws a template alone, for the "later" template to fetch.
func (a *app) panel(pattern, template string, load func(*request) (any, error)) {
	a.handle(pattern, func(w http.ResponseWriter, r *request) error {
		data, err := load(r)
		if err != nil {
			return err
		}
		var html bytes.Buffer
		if err := templates().ExecuteTemplate(&html, template, data); err != nil {
			return err
		}
		send(w, http.StatusOK, &html)
		return nil
	})
}

// action adds a route for a form that changes something, and then goes to a path.
func (a *app) action(pattern string, act func(*request) (path string, err error)) {
	a.handle(pattern, func(w http.ResponseWriter, r *request) error {
		r.Body = http.MaxBytesReader(w, r.Body, maxForm)
		if err := r.ParseForm(); err != nil {
			return invalid("The form cannot be read: %v.", err)
		}
		path, err := act(r)
		if err == nil {
			http.Redirect(w, r.Request, local(path), http.StatusSeeOther)
		}
		return err
	})
}

const maxForm = 1 << 20
