package web

import (
	"crypto/x509"
	"net"
	"net/http"
	"net/url"
	"slices"

	"github.com/assay-btc/assay/internal/rpc"
)

// contentPolicy admits the app's own files and nothing inline.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// guard keeps other sites out: their names for this address, their forms, scripts and frames.
func (a *app) guard(next http.Handler) http.Handler {
	writes := http.NewCrossOriginProtection()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Content-Security-Policy", contentPolicy)
		h.Set("Referrer-Policy", "same-origin")
		h.Set("Cross-Origin-Opener-Policy", "same-origin")
		h.Set("Cross-Origin-Resource-Policy", "same-origin")
		switch {
		case !a.answersTo(r.Host):
			http.Error(w, "Assay does not answer to this host name. If it should, start `assay serve` with --web-host NAME.", http.StatusMisdirectedRequest)
		case writes.Check(r) != nil || embeddedElsewhere(r):
			http.Error(w, "Another site made this request, so Assay refused it. Open Assay itself, and try there.", http.StatusForbidden)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func (s Site) answersTo(address string) bool {
	host := (&url.URL{Host: address}).Hostname()
	return rpc.Loopback(net.JoinHostPort(host, "0")) || slices.Contains(s.Hosts, host) ||
		(&x509.Certificate{DNSNames: s.Hosts}).VerifyHostname(host) == nil
}

// embeddedElsewhere is any request of another site but a link. Even an answer's timing could tell what has been looked up.
func embeddedElsewhere(r *http.Request) bool {
	site := r.Header.Get("Sec-Fetch-Site")
	return (site == "cross-site" || site == "same-site") && r.Header.Get("Sec-Fetch-Dest") != "document"
}
