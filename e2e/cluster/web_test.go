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
