package web_test

import (
	"bytes"
	"io"
	"mime/multipart"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/harness"
)

// upload takes fields as name, value, name… The one named file is sent as one.
func (v visitor) upload(path string, fields ...string) answer {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for i := 0; i < len(fields); i += 2 {
		create := form.CreateFormField
		if fields[i] == "file" {
			create = func(name string) (io.Writer, error) { return form.CreateFormFile(name, "<b>list.csv") }
		}
		part, err := create(fields[i])
		require.NoError(v.TB, err)
		_, err = io.WriteString(part, fields[i+1])
		require.NoError(v.TB, err)
	}
	require.NoError(v.TB, form.Close())
	return v.do(http.MethodPost, path, &body, "Content-Type", form.FormDataContentType())
}

func TestAnUploadIsScreenedAsTheCommandDoes(t *testing.T) {
	t.Parallel()
	s := demo(t)
	v := s.as(reader)
	listed, err := os.ReadFile(filepath.Join(s.Data, "demo-chain", "labels.csv"))
	require.NoError(t, err)
	thief := regexp.MustCompile(`(?m)^(\w+),.*theft`).FindStringSubmatch(string(listed))[1]
	mixer := harness.Lines[harness.Finding](s.Assay, "findings", "--kind", "mixer", "--limit", "1")[0]
	rows := append(append([]string{"=1+1", "<i>x</i>", mixer.ID + ":0"}, mixer.Evidence.Mixer.Service...), mixer.Evidence.Mixer.Recipients...)
	text := "Customers of May\r\n\r\nName;ADDRESS\r\nsomeone;" + strings.Join(append(rows, thief), "\r\nsomeone;") + "\r\n"
	file := filepath.Join(t.TempDir(), "list.csv")
	require.NoError(t, os.WriteFile(file, []byte(text), 0o600))

	page := v.upload("/screen", "file", text, "hops", "2", "until", "2024-01-05")
	require.Equal(t, http.StatusOK, page.Status, page.says())
	require.Contains(t, page.says(), "<b>list.csv: not screened, as titles or comments: line 1")
	require.Equal(t, 100, page.Find(".screened").Length())
	require.Contains(t, page.Find(".screened").First().Text(), thief, "the riskiest comes first, though it was given last")
	require.Zero(t, page.Find("main b, main i").Length())

	var fields []string
	page.Find(`[action="/screen/risks.csv"] input`).Each(func(_ int, input *goquery.Selection) {
		fields = append(fields, input.AttrOr("name", ""), input.AttrOr("value", ""))
	})
	command := func() string {
		return s.OK("screen", "--file", file, "--hops", "2", "--until", "2024-01-05", "--csv").Stdout
	}
	var download answer
	before, after := "", command()
	for before != after { // other tests import labels meanwhile
		before, download = after, v.upload("/screen/risks.csv", fields...)
		after = command()
	}
	require.Equal(t, after, download.Body)
	require.Contains(t, download.Header.Get("Content-Disposition"), "risks.csv")
	require.Contains(t, download.Body, "\n'=1+1,")

	require.Contains(t, v.upload("/screen", "subjects", thief+", "+mixer.ID).says(), "Screened2")
	require.Contains(t, v.page("/screen?subjects="+thief).says(), "flagged, risk 100")
	for problem, fields := range map[string][]string{
		"Paste addresses":      {"subjects", " "},
		"no address":           {"file", ""},
		"more than one column": {"file", thief + "," + thief[:len(thief)-1] + "," + mixer.ID + "\n"},
		"hops":                 {"subjects", thief, "hops", "11"},
		"which date":           {"subjects", thief, "since", "1/2/2024"},
		"limit is 100,000":     {"file", "address\n" + strings.Repeat("x\n", 100_001)},
	} {
		page := v.upload("/screen", fields...)
		require.Equal(t, http.StatusBadRequest, page.Status, problem)
		require.Contains(t, strings.ToLower(page.Find("[role=alert]").Text()), strings.ToLower(problem))
	}
}
