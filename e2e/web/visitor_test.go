package web_test

import (
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"github.com/stretchr/testify/require"
)

// visitor is a client with cookies and no scripts. It follows redirects.
type visitor struct {
	*site
	client *http.Client
}

// answer is a page or a file. Its Document takes CSS selectors.
type answer struct {
	*goquery.Document
	Status     int
	Path, Body string
	Header     http.Header
}

// says is the answer's text, with single spaces.
func (a answer) says() string { return strings.Join(strings.Fields(a.Text()), " ") }

func (s *site) visitor() visitor {
	jar, err := cookiejar.New(nil)
	require.NoError(s.TB, err)
	return visitor{s, &http.Client{Jar: jar}}
}

// as signs in.
func (s *site) as(role string) visitor {
	v := s.visitor()
	require.Contains(s.TB, v.post("/signin", url.Values{"token": {tokenOf(role)}}).says(), "Sign out")
	return v
}

// do takes headers as name, value, name…
func (v visitor) do(method, path string, body io.Reader, headers ...string) answer {
	v.TB.Helper()
	request, err := http.NewRequest(method, v.URL+path, body)
	require.NoError(v.TB, err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := v.client.Do(request)
	require.NoError(v.TB, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(v.TB, err)
	document, err := goquery.NewDocumentFromReader(strings.NewReader(string(text)))
	require.NoError(v.TB, err)
	return answer{document, response.StatusCode, response.Request.URL.RequestURI(), string(text), response.Header}
}

func (v visitor) get(path string) answer { return v.do(http.MethodGet, path, nil) }

func (v visitor) post(path string, form url.Values) answer {
	return v.do(http.MethodPost, path, strings.NewReader(form.Encode()), "Content-Type", "application/x-www-form-urlencoded")
}

// page is a page with its panels filled in, all of which must come as 200.
func (v visitor) page(path string) answer {
	v.TB.Helper()
	a := v.get(path)
	require.Equal(v.TB, http.StatusOK, a.Status, "%s: %s", path, a.says())
	for _, panel := range a.Find(`[data-panel^="/"]`).EachIter() {
		html, err := v.page(panel.AttrOr("data-panel", "")).Find("body").Html()
		require.NoError(v.TB, err)
		panel.SetHtml(html)
	}
	return a
}
