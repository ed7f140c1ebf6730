package trace

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/btcsuite/btcd/wire/v2"
	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/craft"
	"github.com/assay-btc/assay/e2e/harness"
	"github.com/assay-btc/assay/internal/realdata"
	"github.com/assay-btc/assay/internal/simulate"
	"github.com/assay-btc/assay/internal/simulate/truth"
)

func TestHaircutOnBlockScisChain(t *testing.T) {
	a := harness.New(t)
	a.Scan(realdata.Path(t, "chains/regtest-blocksci"))
	var names map[string]any
	require.NoError(t, json.Unmarshal(realdata.Read(t, realdata.Path(t, "chains/regtest-blocksci/output.json")), &names))
	all := ends(a, fmt.Sprint(names["taint-fund-tx-1"], ":0"))
	at := slices.IndexFunc(all, func(e end) bool { return e.outpoint() == fmt.Sprint(names["taint-merge-tx-3"], ":0") })
	require.GreaterOrEqual(t, at, 0, all)
	require.InDelta(t, 699_952_000, all[at].Taint, 3)
}

func TestTaintIsConservedAndTheSameHoweverTheGraphWasBuilt(t *testing.T) {
	dir, _ := harness.Simulate(t, simulate.Options{Transactions: 60_000, Seed: 41})
	whole, layered := harness.New(t), harness.New(t)
	whole.Scan(dir, "--shards", "1")
	for _, to := range []string{"300", "450", "600", "799"} {
		layered.Scan(dir, "--to", to)
	}
	rng, followed := rand.New(rand.NewPCG(41, 1)), int64(0)
	for i := range 30 {
		txids := harness.One[harness.Block](whole, "block", fmt.Sprint(130+rng.IntN(640))).Txids
		args := []string{txids[rng.IntN(len(txids))], "--policy", []string{"haircut", "fifo", "lifo", "tiho", "haircut"}[i%5]}
		for _, flag := range []string{"--backward", everyStop, "--hops=6", "--min-sat=2000", "--max-outputs=300"} {
			if rng.IntN(3) == 0 || flag == everyStop && i%5 == 4 {
				args = append(args, flag)
			}
		}
		s, all, sum := summarize(whole, args...), ends(whole, args...), int64(0)
		for _, e := range all {
			sum += e.Taint
		}
		require.Equal(t, s.Start, sum+s.Fees, args)
		require.Equal(t, all, ends(layered, args...), args)
		followed = max(followed, s.Outputs)
	}
	require.Greater(t, followed, int64(10_000), "no trace was wide enough to read blocks whole")
}

// A dense trace reads blocks whole and a sparse one reads ahead. Both must
// agree with one that crosses every transaction of the chain in turn.
func TestPoisonAndHaircutAgreeWithAPlainWalk(t *testing.T) {
	rng, c := rand.New(rand.NewPCG(7, 7)), craft.New()
	var minted []*wire.TxOut
	for range 200 {
		minted = append(minted, c.P2WPKH(craft.BTC))
	}
	coins := c.Mint(minted...)
	start, values := coins[0], map[wire.OutPoint]int64{}
	for _, coin := range coins {
		values[coin] = craft.BTC
	}
	taint := map[wire.OutPoint]float64{start: craft.BTC}
	for range 12 {
		var block []*wire.MsgTx
		for range 250 {
			rng.Shuffle(len(coins), func(i, j int) { coins[i], coins[j] = coins[j], coins[i] })
			total, tainted := values[coins[0]]+values[coins[1]], taint[coins[0]]+taint[coins[1]]
			first := total/4 + rng.Int64N(total/2)
			tx := craft.Spend(coins[:2], c.P2WPKH(first), c.P2SH(total-first-1000))
			delete(taint, coins[0])
			delete(taint, coins[1])
			coins, block = append(slices.Clone(coins[2:]), craft.Coins(tx)...), append(block, tx)
			for i, coin := range craft.Coins(tx) {
				if values[coin] = tx.TxOut[i].Value; tainted > 0 {
					taint[coin] = tainted * float64(values[coin]) / float64(total)
				}
			}
		}
		c.Mine(10*time.Minute, block...)
	}
	a := harness.New(t)
	a.Scan(c.Write(t))
	for policy, want := range map[string]func(wire.OutPoint) float64{
		"haircut": func(o wire.OutPoint) float64 { return taint[o] },
		"poison":  func(o wire.OutPoint) float64 { return float64(values[o]) },
	} {
		all := ends(a, start.String(), "--policy", policy)
		require.Len(t, all, len(taint))
		for _, e := range all {
			o, err := wire.NewOutPointFromString(e.outpoint())
			require.NoError(t, err)
			require.InDelta(t, want(*o), e.Taint, 10, policy)
		}
	}
}

func TestLimitsSayHowMuchIsOpen(t *testing.T) {
	c := craft.New()
	coin := c.Mint(c.P2WPKH(craft.BTC))[0]
	start := coin.String()
	for i := range int64(5) {
		tx := craft.Spend([]wire.OutPoint{coin}, c.P2WPKH(craft.BTC-(i+1)*1_000_100), c.P2SH(1_000_000))
		c.Mine(24*time.Hour, tx)
		coin = craft.Coins(tx)[0]
	}
	a := harness.New(t)
	a.Scan(c.Write(t))
	require.Equal(t, summary{Start: craft.BTC, End: craft.BTC - 500, Fees: 500, Outputs: 11}, summarize(a, start))
	third := time.Unix(harness.One[harness.Block](a, "block", "3").Time, 0).UTC()
	for flag, reason := range map[string]string{
		"--hops=2": "hop-limit", "--until=" + third.Format(time.DateOnly): "time-limit", "--min-sat=98000000": "amount-limit", "--max-outputs=4": "size-limit",
	} {
		s := summarize(a, start, flag)
		require.True(t, s.CutShort, flag)
		require.EqualValues(t, craft.BTC-2_000_200, s.Open, flag)
		require.Equal(t, reason, ends(a, start, flag)[0].Reason)
		require.Contains(t, a.OK("trace", start, flag, "--json").Stderr, "cut short, and 0.97999800 BTC is still open")
	}
	back := ends(a, coin.String(), "--backward")
	require.Equal(t, []any{1, start, "coinbase", 5, int64(craft.BTC - 5_000_500)}, []any{len(back), back[0].outpoint(), back[0].Reason, back[0].Hops, back[0].Taint})

	priced := ends(a, start, "--hops=2", "--prices", file(t, "date;price", third.Format(time.DateOnly)+";20.000,00"))
	require.InDelta(t, 19_599.96, *priced[0].Fiat, 0.001)
	require.Nil(t, priced[1].Fiat, "an output from before the first price")

	a.Run("trace", start, "--until", "1970-01-01T00:00:00Z").Expect(t, 2, "after the start of 1970")
	a.Run("trace", start, "--policy", "average").Expect(t, 2, "haircut, poison")
	a.Run("trace", start[:64]+":9").Expect(t, 1, "not in the graph")
}

func TestAWindowEndsATraceAtItsEdge(t *testing.T) {
	a := harness.New(t)
	a.Scan(realdata.Path(t, "mainnet/run-831328"))
	round := a.Findings("coinjoin")[0].ID
	require.Equal(t, "coinjoin", ends(a, round+":0", "--backward")[0].Reason)
	txid := harness.One[harness.Block](a, "block", "831328").Txids[1]
	in := harness.One[harness.Tx](a, "tx", txid).Inputs[0]
	back := ends(a, txid+":0", "--backward")
	require.Equal(t, []any{1, in.Txid, "before-graph"}, []any{len(back), back[0].Txid, back[0].Reason})
	require.Equal(t, "unknown-inputs", ends(a, txid+":0", "--backward", "--policy", "fifo")[0].Reason)
}

func TestTheftsAreFollowedToAnExchangeOrAMixer(t *testing.T) {
	dir, planted := harness.Simulate(t, simulate.Options{Transactions: 100_000, Seed: 52})
	a := harness.New(t)
	a.Scan(dir)
	a.OK("labels", "import", filepath.Join(dir, simulate.LabelsFile))
	leg := func(l truth.Leg) string { return fmt.Sprint(l.Txid, ":", l.Vout) }
	find := func(all []end, l truth.Leg) end {
		at := slices.IndexFunc(all, func(e end) bool { return e.outpoint() == leg(l) })
		require.GreaterOrEqual(t, at, 0, "%s %s is no end of %v", l.Step, leg(l), all)
		return all[at]
	}
	fits := func(e end, l truth.Leg) bool {
		return slices.Contains(e.Candidates, struct {
			Txid string
			Vout int
		}{l.Txid, int(l.Vout)})
	}
	mixed := 0
	for _, theft := range planted.Thefts {
		route, all := theft.Route, ends(a, leg(theft.Route[0]))
		if at := slices.IndexFunc(route, func(l truth.Leg) bool { return l.Step == truth.MixerDeposit }); at >= 0 {
			mixed++
			deposit, payout := route[at], route[at+1]
			require.Equal(t, "mixer", find(all, deposit).Reason)
			require.True(t, fits(find(all, deposit), payout))
			require.False(t, slices.ContainsFunc(all, func(e end) bool { return e.Txid == payout.Txid }), "taint crossed the mixer")
			require.True(t, fits(find(ends(a, leg(payout), "--backward"), payout), deposit))
			route = route[at+1:]
		}
		last := route[len(route)-1]
		routes := harness.Lines[struct{ Txids []string }](a, "path", route[0].Address, last.Address)
		require.NotEmpty(t, routes)
		var want []string
		for _, l := range route[1:] {
			want = append(want, l.Txid)
		}
		require.True(t, slices.ContainsFunc(routes, func(r struct{ Txids []string }) bool { return slices.Equal(r.Txids, want) }), "%v lacks %v", routes, want)
	}
	require.Positive(t, mixed)
	require.Greater(t, len(planted.Thefts), mixed)
}
