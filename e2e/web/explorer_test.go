package web_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/btcsuite/btcd/wire/v2"
	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/craft"
	"github.com/assay-btc/assay/e2e/harness"
	"github.com/assay-btc/assay/internal/simulate"
	"github.com/assay-btc/assay/internal/words"
)

func (s *site) planted() *simulate.Truth {
	truth, err := simulate.ReadTruth(filepath.Join(s.Data, "demo-chain"))
	require.NoError(s.TB, err)
	return truth
}

func TestOneBoxFindsEveryKindOfName(t *testing.T) {
	t.Parallel()
	s := demo(t)
	v, stolen, block := s.as(reader), s.planted().Thefts[0].Route[0], harness.One[harness.Block](s.Assay, "block", "500")
	search := func(text string) answer { return v.page("/search?q=" + url.QueryEscape(text)) }
	for text, want := range map[string]string{
		"500": "/block/500", "#500": "/block/500", block.Hash: "/block/500", strings.ToUpper(stolen.Txid): "/tx/" + stolen.Txid, stolen.Txid + ":0": "/tx/" + stolen.Txid,
		stolen.Address: "/address/" + stolen.Address, "BITCOIN:" + stolen.Address + "?amount=1": "/address/" + stolen.Address,
	} {
		require.Equal(t, want, search(" "+text+" ").Path, text)
	}
	require.Equal(t, 1, search("simulated THIEF").Find(`a[href="/address/`+stolen.Address+`"]`).Length())
	require.Contains(t, search("simulated").says(), "More labels match")
	for text, want := range map[string]string{
		"1,000": "Block 1000 is not in the graph", strings.Repeat("ab", 32): "that hash is not in the graph", "no such name": "Nothing matches",
		"12cbQLTFMXRnSzktFkuoG3eHoMeFtpTu3S": "mainnet", stolen.Address[:len(stolen.Address)-1]: "Not a Bitcoin address",
	} {
		require.Contains(t, search(text).says(), want, text)
	}
	for path, want := range map[string]int{"/search?q=+": 400, "/search?q=%ff": 400, "/tx/x": 400, "/block/5?first=-1": 400, "/block/9999": 404, "/address/x": 400, "/nowhere": 404} {
		a := v.get(path)
		require.Equal(t, want, a.Status, path)
		require.Equal(t, 2, a.Find("[role=alert] p").Length(), "%s says what is wrong, and what to do", path)
	}
}

func TestPagesSayWhatTheCommandsDo(t *testing.T) {
	t.Parallel()
	s := demo(t)
	v, theft := s.as(reader), s.planted().Thefts[0]

	var listed []string
	for path := "/block/500"; path != ""; {
		page := v.page(path)
		for _, link := range page.Find("table a.id").EachIter() {
			listed = append(listed, link.AttrOr("title", ""))
		}
		path = page.Find("a[rel=next]").AttrOr("href", "")
	}
	require.Equal(t, harness.One[harness.Block](s.Assay, "block", "500").Txids, listed)

	tx, page := harness.One[harness.Tx](s.Assay, "tx", theft.Route[0].Txid), v.page("/tx/"+theft.Route[0].Txid)
	require.Contains(t, page.says(), words.Count(*tx.Fee)+" sat")
	require.Contains(t, page.Find(fmt.Sprint("#out-", theft.Route[0].Vout)).Text(), words.BTC(theft.Route[0].Value))
	require.Contains(t, page.Find(".picture .illicit").Text(), "Simulated thief")

	deposit := harness.One[harness.Address](s.Assay, "address", theft.Route[len(theft.Route)-1].Address)
	require.Contains(t, v.page("/address/"+deposit.Address).says(), "Received"+words.BTC(deposit.Received))
	entity := v.page("/entity/" + deposit.Address + "?why=" + deposit.Entity)
	require.Contains(t, entity.says(), "Entity of "+words.Count(deposit.EntitySize)+" addresses Simulated exchange")
	require.Contains(t, entity.Find(".joins").Text(), "common-inputs rule")
	require.Contains(t, v.page("/entity/"+deposit.Address+"?why="+theft.Route[0].Address).says(), "Nothing in the graph joins")
}

// The address is busy in each of several layers, and its first output is spent in the middle of one.
func TestABusyAddressHasExactBalancesAtOnce(t *testing.T) {
	t.Parallel()
	a, chain := harness.New(t), craft.New()
	busy := chain.P2WPKH(1000).PkScript
	first := chain.Mint(wire.NewTxOut(777_000, busy))
	var payment *wire.MsgTx
	for layer, payments := range []int{4400, 5, 300} {
		var funds []*wire.TxOut
		for range payments {
			funds = append(funds, chain.P2WPKH(50_000))
		}
		for i, coin := range chain.Mint(funds...) {
			payment = craft.Spend([]wire.OutPoint{coin}, wire.NewTxOut(int64(1000+i), busy))
			if chain.Mine(time.Minute, payment); layer == 0 && i == 100 {
				chain.Mine(time.Minute, craft.Spend(first, chain.P2WPKH(700_000)))
			}
		}
		a.Scan(chain.Write(t))
	}
	address := harness.One[harness.Tx](a, "tx", payment.TxID()).Outputs[0].Address
	whole := harness.One[harness.Address](a, "address", address, "--limit", "10000")
	after, sum := map[int64]int64{}, int64(0)
	for _, m := range slices.Backward(whole.History) {
		sum += m.Received - m.Sent
		after[m.Height] = sum
	}

	v := serve(a).as(reader)
	for query, complete := range map[string]bool{"": false, "?entity=true": false, "?all=true": true, "?entity=true&all=true": true} {
		var activity struct {
			Complete bool
			Totals   struct{ Transactions int64 }
			Balances []struct {
				Height int64
				Sat    int64 `json:"balance_sat"`
			}
		}
		answer := v.get("/api/v1/addresses/" + address + "/activity" + query)
		require.Equal(t, http.StatusOK, answer.Status, answer.Body)
		require.NoError(t, json.Unmarshal([]byte(answer.Body), &activity))
		require.Equal(t, complete, activity.Complete, query)
		require.Equal(t, complete, activity.Totals.Transactions == whole.Transactions, query)
		require.Greater(t, len(activity.Balances), 70)
		for _, b := range activity.Balances {
			require.Equal(t, after[b.Height], b.Sat, "%s at %d", query, b.Height)
		}
		require.Equal(t, whole.Balance, activity.Balances[len(activity.Balances)-1].Sat)
	}
	require.Contains(t, v.page("/address/"+address).says(), "its newest 4,000 transactions")
	require.NotContains(t, v.page("/address/"+address+"?all=1").says(), "It is busy")
}
