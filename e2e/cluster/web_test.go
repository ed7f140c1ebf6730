package cluster

import (
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/harness"
)

// operatorsPage needs a cluster without TLS that has scanned.
func operatorsPage(r rig, a *harness.Assay) {
	jar, err := cookiejar.New(nil)
	require.NoError(r.t, err)
	browser, site := &http.Client{Jar: jar}, "http://"+r.Gateway.Address
	get := func(path string) string {
		response, err := browser.Get(site + path)
		require.NoError(r.t, err)
		defer response.Body.Close()
		text, err := io.ReadAll(response.Body)
		require.NoError(r.t, err)
		return response.Status + "\n" + string(text)
	}
	signedIn, err := browser.PostForm(site+"/signin", url.Values{"token": {r.Tokens["operator"]}})
	require.NoError(r.t, err)
	signedIn.Body.Close()

	job := harness.Lines[harness.Job](a, "jobs", "list")[0].ID
	r.until("Temporal lists the job", func() bool { return strings.Contains(get("/temporal/api/v1/namespaces/default/workflows"), job) })
	require.NotContains(r.t, get("/temporal/api/v1/namespaces"), "temporal-system")

	r.Temporal.Kill()
	r.Shards[1].Kill()
	work := get("/panel/operate/work")
	require.Contains(r.t, work, job)
	require.Equal(r.t, 4, strings.Count(work, `Temporal <span class="tag bad">did not answer`), work)
	require.Contains(r.t, get("/panel/operate/shards"), "Shard 1 does not answer")
	for _, path := range []string{"/operate", "/panel/operate/graph", "/panel/operate/scan", "/jobs/" + job} {
		require.Regexp(r.t, "^200 OK", get(path), path)
	}
	r.Shards[1].Restart()
	r.Temporal.Restart()
	r.until("the gateway sees both", func() bool {
		return !strings.Contains(get("/panel/operate/work"), "did not answer") && a.Run("shards", "verify").Code == 0
	})
}

// sharedSession needs a cluster with TLS. The browser knows both gateways by one name, as behind a load balancer.
func sharedSession(r rig, a *harness.Assay) {
	other := r.Add("gateway", "--web-host", "assay.test")
	var cookies []*http.Cookie
	ask := func(p *Process, host, route, form string) (code int, page string) {
		verb, path, _ := strings.Cut(route, " ")
		req, err := http.NewRequestWithContext(r.t.Context(), verb, "https://"+p.Address+path, strings.NewReader(form))
		require.NoError(r.t, err)
		req.Host, req.Header = host, http.Header{"Content-Type": {"application/x-www-form-urlencoded"}, "Origin": {"https://" + host}}
		for _, c := range cookies {
			req.AddCookie(c)
		}
		response, err := r.web.Transport.RoundTrip(req)
		require.NoError(r.t, err)
		defer response.Body.Close()
		text, err := io.ReadAll(response.Body)
		require.NoError(r.t, err)
		cookies = append(cookies, response.Cookies()...)
		return response.StatusCode, string(text)
	}
	status := func(p *Process, host, route, form string) int {
		code, _ := ask(p, host, route, form)
		return code
	}
	const host = "localhost"
	require.Equal(r.t, http.StatusUnauthorized, status(r.Gateway, host, "POST /signin", "token="+url.QueryEscape(r.Tokens["cluster"])))
	require.Equal(r.t, http.StatusSeeOther, status(r.Gateway, host, "POST /signin", "token="+url.QueryEscape(r.Tokens["reader"])))
	require.Len(r.t, cookies, 1)
	require.True(r.t, cookies[0].Secure)

	_, page := ask(other, host, "GET /block/1", "")
	require.Contains(r.t, page, harness.One[harness.Block](a, "block", "1").Hash)
	require.Equal(r.t, http.StatusForbidden, status(other, host, "GET /temporal/", ""))
	require.Equal(r.t, http.StatusOK, status(other, "assay.test", "GET /api/v1/status", ""))
	require.Equal(r.t, http.StatusMisdirectedRequest, status(r.Gateway, "assay.test", "GET /", ""))
}
