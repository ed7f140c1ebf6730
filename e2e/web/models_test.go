package web_test

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/harness"
	"github.com/assay-btc/assay/internal/simulate"
)

// TestModelsAndStudies has a server of its own, since scoring changes which model every page shows.
func TestModelsAndStudies(t *testing.T) {
	t.Parallel()
	chain, _ := harness.Simulate(t, simulate.Options{Seed: 1})
	s := serve(harness.New(t))
	s.Scan(chain)
	s.OK("labels", "import", filepath.Join(chain, simulate.LabelsFile))
	v := s.as(analyst)
	txid := harness.One[harness.Block](s.Assay, "block", "500").Txids[1]

	require.Contains(t, s.as(operator).page("/operate").says(), "assay serve --source")
	require.Contains(t, v.page("/models").says(), "There is no model yet")
	require.Contains(t, v.page("/panel/score/"+txid).says(), "No model can score this graph yet")
	require.Equal(t, http.StatusBadRequest, v.post("/models", url.Values{"kind": {"gbt"}, "name": {"<img src=x>"}}).Status)
	for _, path := range []string{"/models", "/studies"} {
		require.Zero(t, s.as(reader).page(path).Find("main form").Length())
		require.Equal(t, http.StatusForbidden, s.as(reader).post(path, url.Values{"kind": {"gbt"}}).Status)
	}

	trees := "gbt@1"
	v.submit("/models", url.Values{"kind": {"gbt"}, "task": {"illicit"}, "epochs": {"60"}, "score": {"on"}}, "done")
	v.submit("/models", url.Values{"kind": {"gcn"}, "task": {"illicit"}, "epochs": {"1"}}, "done")
	model := v.page("/models/gbt")
	for line := range strings.Lines(s.OK("models", "show", "gbt").Stdout) {
		if figures, ok := strings.CutPrefix(line, "This model"); ok {
			require.Equal(t, strings.Fields(figures), model.Find("table.summary tbody tr").First().Find("td.n").Map(func(_ int, cell *goquery.Selection) string { return strings.TrimSpace(cell.Text()) }))
		}
	}
	require.Equal(t, 1, model.Find(`img[alt^="ROC curve"]`).Length())
	require.Equal(t, 2, model.Find(`img[alt^="What moves model"]`).Length())
	require.Equal(t, 10, model.Find(`.scored a[href^="/explain/"]`).Length())
	require.Equal(t, "/tx/"+s.Findings("score")[0].Txids[0], model.Find(".scored h3 a").AttrOr("href", ""))
	require.Contains(t, v.page(model.Find(`a[href^="/findings?"]`).AttrOr("href", "")).Body, s.Findings("score")[0].Txids[0])
	for _, rule := range []string{"gbt", trees} {
		require.Equal(t, "/explain/"+trees+"/"+s.Findings("score")[0].Txids[0], v.page("/findings?kind=score&rule="+rule).Find(`.queue a[href^="/explain/"]`).AttrOr("href", ""))
	}

	type why struct {
		Prediction float64
		Account    []string
	}
	want, panel := harness.One[why](s.Assay, "explain", txid, "--model", trees), v.page("/panel/score/"+txid)
	require.Contains(t, panel.says(), fmt.Sprintf("Score %.3f by model %s", want.Prediction, trees), "the one that scored the graph, not the newest")
	require.Contains(t, panel.says(), strings.Join(want.Account, " "))
	require.Contains(t, v.page(panel.Find(`a[href^="/explain/"]`).AttrOr("href", "")).says(), "Method: treeshap")
	require.Contains(t, v.page("/panel/score/"+strings.Repeat("0", 64)).says(), "is not among the rows")
	require.Contains(t, v.get("/explain/gbt/%3Cb%3E").says(), "<b>")

	slow := v.page("/panel/score/" + txid + "?model=gcn")
	require.NotContains(t, slow.says(), "Explain this score")
	require.Contains(t, v.page(slow.Find("button").AttrOr("data-load", "")).says(), "Explain this score")
	require.Positive(t, v.page("/explain/gcn/"+txid).Find(`img[alt^="The neighbourhood"]`).Length())
	v.submit("/models/gcn/score", nil, "done")
	s.OK("explain", "--model", "gcn", "--top", "1")
	top := v.page("/models/gcn").Find(".scored")
	require.Equal(t, []int{1, 9}, []int{top.Find(`a[href^="/explain/"]`).Length(), top.Find("button").Length()}, "only a stored one comes unasked")

	require.Contains(t, v.post("/studies", url.Values{"kind": {"nonces"}, "settings": {"<b>"}}).says(), `name=value, not as "<b>"`)
	for kind, says := range map[string]string{"measures:transactions": "The transactions of blocks 0 to 300", "outliers": "Farthest from a centre"} {
		job := v.submit("/studies", url.Values{"kind": {kind}, "to": {"300"}, "settings": {"top=3"}}, "done")
		checkStudy(t, v, path.Base(job.Path), says)
	}
}

// checkStudy compares a study's files with those that the command writes.
func checkStudy(t *testing.T, v visitor, id, says string) {
	dir, page := t.TempDir(), v.page("/studies/"+id)
	require.Contains(t, v.OK("study", "show", id, "--out", dir).Stdout, says)
	require.Contains(t, page.says(), says)
	require.Contains(t, v.page("/studies").says(), id)
	written, err := os.ReadDir(dir)
	require.NoError(t, err)
	links := page.Find(`a[href*="/files/"]`)
	require.Equal(t, len(written), links.Length())
	for _, link := range links.EachIter() {
		file := v.get(link.AttrOr("href", ""))
		want, err := os.ReadFile(filepath.Join(dir, path.Base(file.Path)))
		require.NoError(t, err)
		require.True(t, string(want) == file.Body, file.Path)
		kinds := map[string]string{".svg": "image/svg+xml inline", ".png": "image/png inline", ".csv": "text/csv; charset=utf-8 attachment", ".parquet": "application/octet-stream attachment"}
		require.Equal(t, kinds[path.Ext(file.Path)]+"; filename="+path.Base(file.Path), file.Header.Get("Content-Type")+" "+file.Header.Get("Content-Disposition"))
		require.Regexp(t, `^default-src 'none'.*; sandbox$`, file.Header.Get("Content-Security-Policy"))
	}
	require.Equal(t, http.StatusNotFound, v.get("/studies/"+id+"/files/..%2Ftoken").Status)
}
