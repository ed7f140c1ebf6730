package web_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/browser"
	"github.com/assay-btc/assay/e2e/harness"
	"github.com/assay-btc/assay/internal/realdata"
)

var screenshots = flag.String("screenshots", "", "a `folder` for a picture of every page: light, dark and narrow")

// faults lists what would keep someone from using a page with a keyboard, a screen reader or a telephone.
const faults = `() => [
	document.documentElement.scrollWidth > innerWidth && "the page scrolls sideways",
	document.querySelectorAll("h1").length != 1 && "it has no one heading",
	...[...document.querySelectorAll("input:not([type=hidden]), select, textarea, button, a[href], img")]
		.filter(c => !c.hidden && !c.textContent.trim() && !c.ariaLabel && !c.labels?.length && !c.hasAttribute("alt")).map(c => "no name: " + c.outerHTML),
	...[...document.querySelectorAll("[role=alert]")].map(alert => alert.innerText),
].filter(Boolean)`

func (s *site) lookAt(name string, paths map[string]string) {
	for _, path := range []string{"findings", "trace", "cases", "screen", "models", "studies", "operate"} {
		paths[path] = "/" + path
	}
	paths["home"] = "/"
	tab := s.tab(operator)
	for page, path := range paths {
		tab.Look(390, false)
		tab.Visit(s.URL + path)
		require.Empty(s.TB, browser.Eval[[]string](tab, faults), path)
		for look, width := range map[string]int64{"light": 1280, "dark": 1280, "narrow": 390} {
			if *screenshots != "" {
				tab.Look(width, look == "dark")
				tab.Visit(s.URL + path)
				file := filepath.Join(*screenshots, fmt.Sprintf("%s-%s-%s.png", name, page, look))
				require.NoError(s.TB, os.WriteFile(file, browser.Must(tab, chromedp.FullScreenshot(100)), 0o600))
			}
		}
	}
}

func TestEveryPageOfTheDemoFitsATelephone(t *testing.T) {
	t.Parallel()
	s := demo(t)
	theft := s.laundering()
	paths := map[string]string{
		"search": "/search?q=thief", "block": "/block/500", "tx": "/tx/" + theft.stolen.Txid, "address": "/address/" + theft.stolen.Address,
		"entity": "/entity/" + theft.cashed.Address, "canvas": "/trace?hops=0&start=" + legID(theft.stolen), "screened": "/screen?subjects=" + theft.deposit.Address,
		"model": "/models/demo", "explanation": "/explain/demo/" + theft.stolen.Txid, "job": "/jobs/" + harness.Lines[harness.Job](s.Assay, "jobs", "list")[0].ID,
	}
	for _, kind := range []string{"mixer", "mixer-service", "peel-chain", "score"} {
		paths[kind] = "/findings/" + kind + "/" + s.Findings(kind)[0].ID
	}
	s.lookAt("demo", paths)
}

func TestEveryPageOfRealBlocksFitsATelephone(t *testing.T) {
	t.Parallel()
	a := harness.New(t)
	a.Scan(realdata.Path(t, "mainnet/run-831328"))
	a.OK("labels", "import", realdata.Path(t, "labels"))
	const busy, wasabi = "bc1qr35hws365juz5rtlsjtvmulu97957kqvr3zpw3", "41d0baa709f3ed466233a69c948a7adedde5f94e9404106e7a2270e96a4a7361"
	serve(a).lookAt("real", map[string]string{
		"search": "/search?q=binance", "block": "/block/831328", "tx": "/tx/" + wasabi, "address": "/address/" + busy, "entity": "/entity/" + busy,
		"canvas": "/trace?start=" + busy, "screened": "/screen?subjects=" + busy, "coinjoin": "/findings/coinjoin/" + wasabi,
	})
}
