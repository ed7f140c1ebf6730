package web_test

import (
	"encoding/csv"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/btcsuite/btcd/txscript/v2"
	"github.com/btcsuite/btcd/wire/v2"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/browser"
	"github.com/assay-btc/assay/e2e/craft"
	"github.com/assay-btc/assay/e2e/harness"
)

const markup = `"'></title><img id=pwn src=x onerror=alert(1)>{{.}}`

func TestMarkupStaysTextOnEveryPageAndInReports(t *testing.T) {
	t.Parallel()
	a, chain := harness.New(t), craft.New()
	payload, err := txscript.NullDataScript([]byte(markup))
	require.NoError(t, err)
	tx := craft.Spend(chain.Mint(chain.P2WPKH(craft.BTC), chain.P2WPKH(craft.BTC)), chain.P2WPKH(craft.BTC), wire.NewTxOut(0, payload))
	coinbase := chain.Coinbase(chain.P2WPKH(craft.BTC))
	coinbase.TxIn[0].SignatureScript = append(coinbase.TxIn[0].SignatureScript, markup...)
	chain.MineAll(time.Minute, coinbase, tx)
	a.Scan(chain.Write(t))
	stored := harness.One[harness.Tx](a, "tx", tx.TxID())
	payer, payee := stored.Inputs[0].Address, stored.Outputs[0].Address
	var rows strings.Builder
	require.NoError(t, csv.NewWriter(&rows).WriteAll([][]string{
		{"address", "label", "category", "source", "origin"}, {payer, markup, "theft", markup, "javascript:alert(1)"}, {tx.TxID(), markup, "theft", markup, markup},
	}))
	file := filepath.Join(t.TempDir(), "labels.csv")
	require.NoError(t, os.WriteFile(file, []byte(rows.String()), 0o600))
	a.OK("labels", "import", file, "--source", markup)

	s := serve(a)
	tab := s.tab(analyst)
	check := func() {
		tab.See(markup)
		require.False(t, browser.Eval[bool](tab, `() => !!document.querySelector("#pwn, [href^=javascript]")`), tab.URL())
	}
	for _, path := range []string{
		"/", "/search?q=" + url.QueryEscape(markup), "/block/2", "/tx/" + tx.TxID(), "/address/" + payer, "/address/" + payee, "/entity/" + payer, "/entity/" + payee,
		"/screen?subjects=" + payee + "," + url.QueryEscape(markup), "/trace?start=" + payer,
	} {
		tab.Visit(s.URL + path)
		check()
	}
	require.Equal(t, markup, s.as(reader).page("/tx/"+tx.TxID()).Find(".payload").Text())

	tab.Type("Notes", markup)
	tab.Type("Title", markup+kb.Enter)
	tab.See("Saved at")
	check()
	report := tab.Download("Report", t.TempDir())
	tab.Visit(s.URL + "/cases")
	check()
	tab.Visit("file://" + report)
	check()
	a.OK("report", payee, "--out", report)
	tab.Visit("file://" + report)
	check()
}
