package web

import (
	"crypto/rand"
	"crypto/subtle"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"google.golang.org/grpc/metadata"

	"github.com/assay-btc/assay/internal/rpc"
)

// Invitation signs one browser in, without the token ever being in a URL.
type Invitation struct {
	code, token string
	used        atomic.Bool
}

// Invite makes an invitation to use a token.
func Invite(token string) *Invitation { return &Invitation{code: rand.Text(), token: token} }

// accept gives the token, once.
func (i *Invitation) accept(code string) string {
	if i == nil || subtle.ConstantTimeCompare([]byte(code), []byte(i.code)) != 1 || i.used.Swap(true) {
		return ""
	}
	return i.token
}

// Link is the URL of the site's invitation, at a HOST:PORT.
func (s Site) Link(address string) string {
	u := url.URL{Scheme: "http", Host: address, Path: "/signin", RawQuery: "code=" + s.Invitation.code}
	if host, port, _ := net.SplitHostPort(address); net.ParseIP(host).IsUnspecified() {
		names := slices.DeleteFunc(append(slices.Clone(s.Hosts), "localhost"), func(name string) bool { return strings.HasPrefix(name, "*") })
		u.Host = net.JoinHostPort(names[0], port)
	}
	if s.Secure {
		u.Scheme = "https"
	}
	return u.String()
}

type signInForm struct{ Next, Problem string }

func (a *app) signInRoutes() {
	a.mux.HandleFunc("GET /signin", func(w http.ResponseWriter, r *http.Request) {
		form := signInForm{Next: local(r.FormValue("next"))}
		switch code := r.FormValue("code"); {
		case a.signedIn(r) != nil:
			http.Redirect(w, r, form.Next, http.StatusSeeOther)
		case code != "":
			form.Problem = "That link has been used, or is of an earlier start. Sign in with a token."
			a.signIn(w, r, a.Invitation.accept(code), form)
		default:
			a.showSignIn(w, r, http.StatusOK, form)
		}
	})
	a.mux.HandleFunc("POST /signin", func(w http.ResponseWriter, r *http.Request) {
		r.Body = http.MaxBytesReader(w, r.Body, 16<<10)
		a.signIn(w, r, strings.TrimSpace(r.PostFormValue("token")), signInForm{local(r.FormValue("next")), "That token is not known here. Check it, and try again."})
	})
	a.handle("POST /signout", func(w http.ResponseWriter, r *request) error {
		cookie := a.cookie(r.Request)
		if given, err := r.Cookie(cookie.Name); err == nil {
			a.sessions.end(given.Value, time.Now())
		}
		cookie.MaxAge = -1
		http.SetCookie(w, cookie)
		http.Redirect(w, r.Request, "/signin", http.StatusSeeOther)
		return nil
	})
}

// cookie is named after the port, so that two servers on one host do not sign each other out.
func (a *app) cookie(r *http.Request) *http.Cookie {
	return &http.Cookie{
		Name: "assay" + (&url.URL{Host: r.Host}).Port(), Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode,
		Secure: a.Secure || strings.HasPrefix(r.Header.Get("Origin"), "https:"),
	}
}

// signIn shows the form with its problem if the token is unknown.
func (a *app) signIn(w http.ResponseWriter, r *http.Request, token string, form signInForm) {
	if caller, err := a.Tokens.Authenticate("Bearer " + token); err != nil || caller.Role == rpc.Service {
		rpc.Stranger(a.Log, a.Audit, r.RemoteAddr, "sign in")
		a.showSignIn(w, r, http.StatusUnauthorized, form)
		return
	}
	cookie := a.cookie(r)
	cookie.Value = a.sessions.start(token, time.Now())
	http.SetCookie(w, cookie)
	http.Redirect(w, r, form.Next, http.StatusSeeOther)
}

func (a *app) showSignIn(w http.ResponseWriter, r *http.Request, status int, form signInForm) {
	stranger := &request{Request: r}
	if err := show(w, stranger, "signin", page{Title: "Sign in", Data: form, Status: status}); err != nil {
		a.fail(w, stranger, err)
	}
}

// signedIn is nil without a session, and once its token has left the tokens file.
func (a *app) signedIn(r *http.Request) *request {
	cookie, err := r.Cookie(a.cookie(r).Name)
	if err != nil {
		return nil
	}
	token := a.sessions.token(cookie.Value, time.Now())
	caller, err := a.Tokens.Authenticate("Bearer " + token)
	if err != nil {
		return nil
	}
	peer, _, _ := net.SplitHostPort(r.RemoteAddr)
	ctx := metadata.AppendToOutgoingContext(r.Context(), "authorization", "Bearer "+token, "x-forwarded-for", peer)
	return &request{Request: r, client: client{ctx: ctx}, caller: caller, token: token}
}

func (a *app) askToSignIn(w http.ResponseWriter, r *http.Request) {
	if fromScript(r) || r.Method != http.MethodGet {
		a.fail(w, &request{Request: r}, errSignedOut)
		return
	}
	http.Redirect(w, r, "/signin?"+url.Values{"next": {r.URL.RequestURI()}}.Encode(), http.StatusSeeOther)
}
