package web_test

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/PuerkitoBio/goquery"
	"github.com/btcsuite/btcd/wire/v2"
	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/craft"
	"github.com/assay-btc/assay/e2e/harness"
)

var ruleKinds = []string{"mixer", "coinjoin", "mixer-service", "peel-chain", "sweep", "batch-payout", "market-trade"}

type queued struct {
	harness.Finding
	Height  int
	Verdict *struct{ State, By, Note string }
}

// queue follows a queue's pages to the end, and gives the ids.
func (v visitor) queue(path string) (ids []string) {
	for path != "" {
		page := v.page(path)
		ids = append(ids, page.Find(".queue a.id").Map(func(_ int, a *goquery.Selection) string { return a.AttrOr("title", "") })...)
		path = page.Find("[rel=next]").AttrOr("href", "")
	}
	return ids
}

func TestFiltersKeepWhatAWholeListingWould(t *testing.T) {
	t.Parallel()
	s := demo(t)
	v := s.as(reader)
	for _, kind := range ruleKinds {
		all := harness.Lines[queued](s.Assay, "findings", "--kind", kind)
		require.NotEmpty(t, all, kind)
		middle := all[len(all)/2]
		from, to := middle.Height-20, middle.Height+40
		for _, c := range []struct {
			flags []string
			keep  func(queued) bool
		}{
			{[]string{"from", fmt.Sprint(from), "to", fmt.Sprint(to)}, func(f queued) bool { return f.Height >= from && f.Height <= to }},
			{[]string{"rule", middle.Rule, "min-confidence", fmt.Sprint(middle.Confidence), "to", fmt.Sprint(to)}, func(f queued) bool {
				return f.Rule == middle.Rule && f.Confidence >= middle.Confidence && f.Height <= to
			}},
		} {
			var want, listed []string
			for _, f := range all {
				if c.keep(f) {
					want = append(want, f.ID)
				}
			}
			args, query := []string{"findings", "--kind", kind}, url.Values{"kind": {kind}, "state": {"all"}}
			for pair := range slices.Chunk(c.flags, 2) {
				args = append(args, "--"+pair[0], pair[1])
				query.Set(strings.ReplaceAll(pair[0], "-", "_"), pair[1])
			}
			for _, f := range harness.Lines[queued](s.Assay, args...) {
				listed = append(listed, f.ID)
			}
			require.Equal(t, want, listed, args)
			require.Equal(t, want, v.queue("/findings?"+query.Encode()), query)
		}
	}
	require.Contains(t, v.page("/findings?kind=sweep&min_confidence=100").says(), "Widen the filters")
	require.Zero(t, v.page("/findings").Find(".queue form").Length(), "a reader is offered no verdict")
	for _, query := range []string{"kind=x", "state=x", "rule=whirlpool", "from=9&to=3", "from=-1", "min_confidence=101", "page=x", "judged=x"} {
		require.Equal(t, http.StatusBadRequest, v.get("/findings?"+query).Status, query)
	}
}

func TestEachKindHasItsPageAndShowsOnItsTransactions(t *testing.T) {
	t.Parallel()
	s := demo(t)
	v := s.as(reader)
	for _, kind := range ruleKinds {
		f := harness.Lines[queued](s.Assay, "findings", "--kind", kind, "--limit", "1")[0]
		path := "/findings/" + kind + "/" + f.ID
		require.Equal(t, f.Finding, harness.One[struct{ Finding harness.Finding }](s.Assay, "findings", "show", kind, f.ID).Finding)
		page := v.page(path)
		require.Equal(t, 1, page.Find("svg.picture").Length(), kind)
		require.Equal(t, 1, page.Find(`a[href="/report/`+kind+":"+f.ID+`"]`).Length(), kind)
		for _, txid := range f.Txids {
			require.Contains(t, page.says(), txid)
		}
		members := []string{f.Txids[0], f.Txids[len(f.Txids)-1]}
		if kind == "mixer" {
			members = append(members, f.Evidence.Mixer.Sweeper.Txid)
			require.Contains(t, page.Find("svg").Text(), "more steps")
			require.Contains(t, v.get(path+"/service").Path, "/findings/mixer-service/")
		}
		for _, txid := range members {
			require.Equal(t, kind != "mixer-service", strings.Contains(v.page("/panel/findings/"+txid).Body, `"`+path+`"`), "%s on %s", path, txid)
		}
	}
	coinbase := harness.One[harness.Block](s.Assay, "block", "1").Txids[0]
	require.Contains(t, v.page("/panel/findings/"+coinbase).says(), "No rule, model or study")
	require.Equal(t, http.StatusNotFound, v.get("/findings/mixer/"+coinbase).Status)
	require.Equal(t, http.StatusBadRequest, v.get("/findings/mixer/abc").Status)
}

func TestAVerdictTakesAFindingOffTheQueue(t *testing.T) {
	t.Parallel()
	s := demo(t)
	v, queue := s.as(analyst), "kind=batch-payout&from=700&to=720"
	open := v.queue("/findings?" + queue)
	const note = `<img src=x onerror=alert(1)> "=1+1"`
	path := "/findings/batch-payout/" + open[0]
	form := url.Values{"verdict": {"dismissed"}, "note": {note}, "queue": {queue}}
	require.Equal(t, http.StatusForbidden, s.as(reader).post(path+"/verdict", form).Status)

	after := v.post(path+"/verdict", form)
	require.Contains(t, after.says(), "is saved")
	require.Equal(t, open[1], after.Find("[autofocus]").AttrOr("title", ""))
	require.Equal(t, open[1:], v.queue("/findings?"+queue))
	require.Equal(t, open[:1], v.queue("/findings?state=dismissed&"+queue))
	require.Empty(t, v.queue("/findings?state=confirmed&"+queue))
	for _, shown := range []string{path, "/findings?state=all&" + queue, "/panel/findings/" + open[0]} {
		page := v.page(shown)
		require.Equal(t, note, page.Find(".note").Text(), shown)
		require.Contains(t, page.says(), "dismissed by analyst")
	}

	require.Equal(t, http.StatusBadRequest, v.post(path+"/verdict", url.Values{"verdict": {"confirmed"}, "note": {strings.Repeat("é", 10_001)}}).Status)
	require.Contains(t, v.post(path+"/verdict", url.Values{"verdict": {"confirmed"}, "conduct": {"illicit"}}).says(), "learn that the transaction is illicit")
	require.Contains(t, v.post(path+"/verdict", url.Values{"verdict": {"open"}, "conduct": {"illicit"}}).says(), "reopened by analyst")
	require.Equal(t, open, v.queue("/findings?"+queue))
}

// Each block is a segment here, so the first page of the queue ends before it finds anything.
func TestAFarAndLongChainIsReachedInBoundedSteps(t *testing.T) {
	t.Parallel()
	const steps = 520
	c, value := craft.New(), int64(1000*craft.BTC)
	for range 220 {
		c.Mine(time.Minute)
	}
	front, first, last := c.Mint(c.P2WPKH(value)), "", ""
	step := func() *wire.MsgTx {
		value -= craft.BTC / 100
		tx := craft.Spend(front, c.P2WPKH(craft.BTC/100), c.P2WPKH(value))
		front, first, last = craft.Coins(tx)[1:], cmp.Or(first, tx.TxID()), tx.TxID()
		return tx
	}
	c.Mine(time.Minute, step())
	var rest []*wire.MsgTx
	for range steps - 1 {
		rest = append(rest, step())
	}
	c.Mine(time.Minute, rest...)
	a := harness.New(t)
	a.Scan(c.Write(t), "--range-size", "1B")
	v := serve(a).as(reader)

	require.Contains(t, v.get("/findings?kind=peel-chain").says(), "Looking further")
	require.Contains(t, v.page("/findings?kind=peel-chain").says(), "Its first 501 steps peel off 5.01 BTC")
	page := v.page("/findings/peel-chain/" + last)
	for _, text := range []string{first, last, "520 steps peel off 5.2 BTC", "These are 500 of 520", "513 more steps"} {
		require.Contains(t, page.says(), text)
	}
	require.Contains(t, v.page("/findings?kind=outlier").says(), "assay study outliers")
	require.Contains(t, v.page("/findings?kind=score").says(), "--findings")
}
