package web_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/harness"
	"github.com/assay-btc/assay/internal/simulate"
)

func report(a *harness.Assay, id string) answer {
	body := a.OK("report", id, "--out", "-").Stdout
	document, err := goquery.NewDocumentFromReader(strings.NewReader(body))
	require.NoError(a.TB, err)
	return answer{Document: document, Body: body}
}

func TestAReportStandsAlone(t *testing.T) {
	t.Parallel()
	s := demo(t)
	status, theft := s.Status(), s.laundering()
	wanted := map[string][]string{theft.stolen.Address: {theft.stolen.Txid, "Simulated thief", "assay-demo"}}
	for _, kind := range []string{"mixer", "coinjoin", "mixer-service", "peel-chain", "sweep", "score"} {
		f := s.Findings(kind)[0]
		wanted[kind+":"+f.ID] = f.Txids[:1]
		if kind == "mixer" {
			wanted[f.ID] = append(f.Txids, f.Evidence.Mixer.Sweeper.Txid, "min_length")
		}
	}
	for id, texts := range wanted {
		r := report(s.Assay, id)
		for _, text := range append(texts, status.Tip, status.Digest, "assay scan SOURCE") {
			require.Contains(t, r.Find("main").Text(), text, id)
		}
		require.NotZero(t, r.Find("svg").Length(), id)
		require.Zero(t, r.Find(`script, link, form, [href], [data-panel], [src]:not([src^="data:"])`).Length(), id)
	}
	download := s.as(reader).get("/report/" + theft.deposit.Address)
	require.Contains(t, download.Header.Get("Content-Disposition"), "attachment")
	require.Contains(t, download.Body, status.Digest)

	out := filepath.Join(t.TempDir(), "report.html")
	s.Run("report", "nonsense", "--out", out).Expect(t, 2, "an address, a finding or a case")
	s.Run("report", strings.Repeat("ab", 32), "--out", out).Expect(t, 1, "no finding has that id")
	s.Run("report", "case-none", "--out", out).Expect(t, 1, "case")
	require.NoFileExists(t, out)
}

func TestAReportsOwnCommandsGiveItAgain(t *testing.T) {
	t.Parallel()
	chain, truth := harness.Simulate(t, simulate.Options{Transactions: 20_000, Seed: 4})
	a := harness.New(t)
	a.Scan(chain, "--from", "3", "--set", "mixer.min_length=7")
	a.OK("labels", "import", filepath.Join(chain, simulate.LabelsFile))
	first := report(a, truth.Thefts[0].Route[1].Address)
	a.OK("labels", "remove", "--source", "labels")

	check, labels := harness.New(t), filepath.Join(t.TempDir(), "labels.csv")
	var again string
	for line := range strings.Lines(strings.Join(first.Find("pre").Map(func(_ int, pre *goquery.Selection) string { return pre.Text() }), "\n")) {
		line = strings.NewReplacer("SOURCE", chain, "labels.csv", labels, "--data check", "", "check.html", "-", "'", "").Replace(line)
		if command, _, writes := strings.Cut(line, ">"); writes {
			require.NoError(t, os.WriteFile(labels, []byte(a.OK(strings.Fields(command)[1:]...).Stdout), 0o600))
		} else {
			again = check.OK(strings.Fields(line)[1:]...).Stdout
		}
	}
	// Only when it was made, and when and as what version the labels were imported, may differ.
	timeless := regexp.MustCompile(`(made|of) 2\d+-\d+-\d+ \d+:\d+ UTC|\b1-[0-9a-f]{12}`)
	require.Contains(t, again, "Simulated thief")
	require.Equal(t, timeless.ReplaceAllString(first.Body, ""), timeless.ReplaceAllString(again, ""))
}
