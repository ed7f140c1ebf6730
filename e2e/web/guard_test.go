package web_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/harness"
)

func TestNothingShowsWithoutASession(t *testing.T) {
	t.Parallel()
	s := demo(t)
	v := s.visitor()
	for _, path := range []string{"/", "/block/5", "/findings?kind=mixer", "/report/x", "/temporal/", "/nowhere"} {
		require.Equal(t, "/signin?next="+url.QueryEscape(path), v.get(path).Path)
	}
	require.Equal(t, http.StatusUnauthorized, v.get("/api/v1/status").Status)
	require.Equal(t, http.StatusUnauthorized, v.post("/signin", url.Values{"token": {"a wrong one"}}).Status)
	require.Equal(t, http.StatusUnauthorized, v.get("/signin?code=x").Status)

	for next, want := range map[string]string{"/block/5": "/block/5", "//other.test/": "/", `/\other.test`: "/", "https://other.test": "/", "/\t/other.test": "/", `/./\other.test`: "/"} {
		require.Equal(t, want, s.visitor().post("/signin", url.Values{"token": {tokenOf(reader)}, "next": {next}}).Path, next)
	}

	v = s.as(reader)
	home, _ := url.Parse(s.URL)
	cookie := v.client.Jar.Cookies(home)[0]
	require.NotContains(t, cookie.Value, tokenOf(reader))
	require.Equal(t, http.StatusOK, v.get("/api/v1/status").Status)
	require.Equal(t, http.StatusUnauthorized, v.get("/v1/status").Status, "a session is no token")
	require.Equal(t, http.StatusForbidden, v.do(http.MethodPost, "/api/v1/replays", strings.NewReader("{}"), "Authorization", "Bearer "+tokenOf(operator)).Status)
	require.Equal(t, "/signin", v.post("/signout", nil).Path)
	require.Equal(t, http.StatusUnauthorized, v.do(http.MethodGet, "/api/v1/status", nil, "Cookie", cookie.String()).Status, "a copy of the cookie")
}

func TestOtherSitesAreKeptOut(t *testing.T) {
	t.Parallel()
	s := serve(harness.New(t), "--web-host", "assay.test")
	v := s.as(operator)
	for host, want := range map[string]int{"assay.test": 200, "ASSAY.test:1": 200, "localhost:1": 200, "[::1]:1": 200, "other.test": 421, "127.0.0.1.other.test": 421, "192.0.2.1": 421} {
		require.Equal(t, want, v.do(http.MethodGet, "/static/app.js", nil, "Host", host).Status, host)
	}
	for _, path := range []string{"/signin", "/signout", "/api/v1/labels/remove"} {
		for _, header := range [][]string{{"Sec-Fetch-Site", "cross-site"}, {"Sec-Fetch-Site", "same-site", "Sec-Fetch-Dest", "document"}, {"Origin", "http://127.0.0.1:1"}, {"Origin", "null"}} {
			require.Equal(t, http.StatusForbidden, v.do(http.MethodPost, path, nil, header...).Status, "%s %s", path, header)
		}
	}
	require.Equal(t, http.StatusForbidden, v.do(http.MethodGet, "/", nil, "Sec-Fetch-Site", "same-site", "Sec-Fetch-Dest", "image").Status)
	link := v.do(http.MethodGet, "/", nil, "Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "document")
	require.Equal(t, http.StatusOK, link.Status)
	require.Contains(t, link.says(), "no graph yet")
	policy := link.Header.Get("Content-Security-Policy")
	require.Contains(t, policy, "default-src 'none'")
	require.Contains(t, policy, "frame-ancestors 'none'")
	require.NotContains(t, policy, "unsafe")
}
