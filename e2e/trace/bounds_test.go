package trace

import (
	"testing"
	"time"

	"github.com/btcsuite/btcd/wire/v2"
	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/craft"
	"github.com/assay-btc/assay/e2e/harness"
	"github.com/assay-btc/assay/services/parser/source/sourcetest"
	"github.com/assay-btc/assay/services/parser/source/undo"
)

// A coin of 1,000 tainted stretches goes down a peel chain of 1,000 steps.
func TestLongChainsHaveBoundedWork(t *testing.T) {
	s := newStory(t)
	var minted []*wire.TxOut
	for range 1000 {
		minted = append(minted, s.to("clean", 10_000), s.to("from", 10_000))
	}
	coin := s.pay(s.Mint(minted...), s.P2WPKH(20_000_000))
	var chain []*wire.MsgTx
	for i := range int64(1000) {
		tx := craft.Spend(coin, s.P2WPKH(20_000_000-(i+1)*100), s.to("to", 100))
		chain, coin = append(chain, tx), craft.Coins(tx)[:1]
	}
	s.Mine(time.Hour, chain...)
	a := harness.New(t)
	a.Scan(s.Write(t))

	require.False(t, summarize(a, s.address("from"), everyStop, "--max-outputs=4000").CutShort)
	require.False(t, summarize(a, s.address("from"), everyStop, "--policy=fifo").CutShort)
	cut := summarize(a, s.address("from"), everyStop, "--max-outputs=4000", "--policy=fifo")
	require.Equal(t, []any{true, int64(10_000_000)}, []any{cut.CutShort, cut.End})

	// The routes have 2, 3, 4 and so on steps, which pass 100,000 with the 446th.
	path := []string{"path", s.address("from"), s.address("to"), everyStop, "--policy=poison", "--routes=1000", "--json"}
	a.Run(path...).Expect(t, 0, "No further route is listed", "in 1,000 outputs; routes listed: 446")
}

func TestAStartFromBeforeTheGraphCountsOnce(t *testing.T) {
	s := newStory(t)
	for range 20 {
		s.Mine(time.Hour)
	}
	s.pay(s.Mint(s.to("payer", btc)), s.to("payer", btc/4), s.to("payee", 3*btc/4))
	s.Blocks[22].Spent = [][]undo.Prevout{{{Height: 21, Value: btc, Script: s.out["payer"].PkScript}}}
	folder := sourcetest.NewFolder(t, 0)
	folder.Add(0, s.Blocks...)
	a := harness.New(t)
	a.Scan(folder.Dir, "--from=22")
	all := ends(a, s.address("payer"), "--backward")
	require.Equal(t, []any{1, "before-graph", int64(btc)}, []any{len(all), all[0].Reason, all[0].Taint})
}
