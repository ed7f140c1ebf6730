package web_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/harness"
	"github.com/assay-btc/assay/internal/words"
)

// All of it is done with the keyboard, on what `assay demo` serves.
func TestFromATheftToItsReportAndThenAReplay(t *testing.T) {
	t.Parallel()
	a := harness.New(t)
	server := a.Start("demo", "--listen", "127.0.0.1:0")
	require.True(t, server.Await("After that", 1), server.Stderr())
	link := regexp.MustCompile(`(http://\S+)(/signin\S+)`).FindStringSubmatch(server.Stderr())
	s := &site{a, link[1]}
	require.Contains(t, s.visitor().get(link[2]).says(), "100,000")
	require.Contains(t, s.visitor().get(link[2]).says(), "That link has been used")
	file, err := os.ReadFile(filepath.Join(a.Data, "token"))
	require.NoError(t, err)
	token, theft, status := strings.TrimSpace(string(file)), s.laundering(), a.Status()
	require.NotContains(t, server.Stderr(), token)

	tab := s.stranger()
	tab.SignIn(s.URL, token)
	tab.Search("simulated thief")
	tab.Press(words.Short(theft.stolen.Address))
	tab.See(theft.stolen.Address, "Balance over time", "flagged")
	tab.PressIn("#history", words.Short(theft.stolen.Txid))
	tab.Press(fmt.Sprint("Trace output ", theft.stolen.Vout))

	// At a mixer's usual fee only the true payout fits, which would leave nothing to choose.
	tab.See("Taint policy")
	tab.Visit(strings.Replace(tab.URL(), "?", "?set=mixer_fee_percent=60&", 1))
	tab.Press("Forward to the ends")
	tab.Type("Find a node", "mixer"+kb.Enter)
	tab.Until("several candidates", `() => document.querySelectorAll(".candidate").length > 2`)
	tab.Press("Pick " + theft.payout.Address)
	tab.Press("Forward to the ends")
	tab.Type("Find a node", theft.cashed.Address+kb.Enter)
	tab.See("follows from a guess", "Simulated exchange", words.ShortBTC(theft.cashed.Value))
	drawing := tab.URL()

	tab.PressIn("header", "Explore")
	tab.See("Latest blocks")
	tab.Search(theft.stolen.Txid)
	tab.Press("Explain this score")
	tab.See(a.OK("explain", "--model", "demo", theft.stolen.Txid).Stdout[:20])

	tab.Visit(drawing)
	tab.Type("Note on this node", "Ask the exchange who owns this.")
	tab.Type("Title", "The theft"+kb.Enter)
	tab.See("Saved at")
	tab.Visit("file://" + tab.Download("Report", t.TempDir()))
	tab.See("The theft", "Ask the exchange who owns this.", legID(theft.stolen), legID(theft.payout), theft.cashed.Address, "assay-demo", "haircut", status.Tip, status.Digest)
	tab.Until("a styled picture", `() => getComputedStyle(document.querySelector(".picture .flow")).fill == "none"`)

	require.NoError(t, os.RemoveAll(filepath.Join(a.Data, "shards", "1")))
	tab.Visit(s.URL + "/operate")
	tab.See("damaged")
	tab.Press("Replay shard 1")
	tab.Press("See the shards")
	tab.Press("Verify")
	tab.See("Every page is sound", status.Digest)

	tab.PressIn("header", "Sign out")
	tab.See("Sign in")
	server.Signal(syscall.SIGINT)
	server.Wait().Expect(t, 0)
}
