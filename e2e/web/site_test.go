// Package web_test uses the web app of the real binary: over HTTP, and in Chromium where a script takes part.
package web_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/browser"
	"github.com/assay-btc/assay/e2e/harness"
)

const reader, analyst, operator = "reader", "analyst", "operator"

func tokenOf(role string) string { return role + "-0123456789abcdefghij" }

// site is a server with a token for each role. Its Assay runs commands on the same data folder.
type site struct {
	*harness.Assay
	URL string
}

// serve starts a server on a data folder, until the test ends.
func serve(a *harness.Assay, flags ...string) *site {
	tokens, lines := filepath.Join(a.TB.TempDir(), "tokens"), ""
	for _, role := range []string{reader, analyst, operator} {
		lines += fmt.Sprintln(role, role, tokenOf(role))
	}
	require.NoError(a.TB, os.WriteFile(tokens, []byte(lines), 0o600))
	p := a.Start(append([]string{"serve", "--listen", "127.0.0.1:0", "--tokens", tokens}, flags...)...)
	require.True(a.TB, p.Await(`"ready"`, 1), p.Stderr())
	return &site{a, "http://" + regexp.MustCompile(`127\.0\.0\.1:\d+`).FindString(p.Stderr())}
}

var shared struct {
	once     sync.Once
	site     *site
	cleanups []func()
}

// lasting keeps what a test starts until all tests have run.
type lasting struct{ testing.TB }

func (lasting) Cleanup(f func()) { shared.cleanups = append(shared.cleanups, f) }

func (l lasting) TempDir() string {
	dir, err := os.MkdirTemp("", "assay-web-")
	require.NoError(l, err)
	l.Cleanup(func() { os.RemoveAll(dir) })
	return dir
}

func TestMain(m *testing.M) {
	m.Run()
	for _, cleanup := range slices.Backward(shared.cleanups) {
		cleanup()
	}
}

// demo is one server on the demo's graph, for all tests at once. They may add to
// it, but must not damage it, remove what they did not add, or count on what
// others may add: labels, cases, verdicts, models and jobs.
func demo(t *testing.T) *site {
	shared.once.Do(func() {
		a := harness.New(lasting{t})
		a.OK("demo", "--no-serve")
		shared.site = serve(a, "--source", "demo="+filepath.Join(a.Data, "demo-chain"))
	})
	require.NotNil(t, shared.site, "the demo did not start")
	return &site{shared.site.In(t), shared.site.URL}
}

// tab is a browser that is signed in. Its test fails on an error in the console, or a request to another site.
func (s *site) tab(role string) *browser.Tab {
	tab := s.stranger()
	tab.SignIn(s.URL, tokenOf(role))
	return tab
}

func (s *site) stranger() *browser.Tab {
	tab, err := browser.Open(func(err error) { require.NoError(s.TB, err) })
	if errors.Is(err, browser.ErrMissing) && os.Getenv("CI") == "" {
		s.TB.Skip(err)
	}
	require.NoError(s.TB, err)
	s.TB.Cleanup(func() {
		console, requests := tab.Record()
		tab.Close()
		require.Empty(s.TB, console, "errors in the console")
		require.Empty(s.TB, slices.DeleteFunc(requests, func(url string) bool {
			return strings.HasPrefix(url, s.URL+"/") || strings.HasPrefix(url, "data:") || strings.HasPrefix(url, "file:")
		}), "requests to other sites")
	})
	return tab
}
