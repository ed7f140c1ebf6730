package mixing

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/craft"
	"github.com/assay-btc/assay/e2e/harness"
	"github.com/assay-btc/assay/internal/realdata"
	"github.com/assay-btc/assay/internal/simulate"
)

func TestLSTMLearnsMixingAndScoresARange(t *testing.T) {
	t.Parallel()
	a := harness.New(t)
	chain, truth := harness.Simulate(t, simulate.Options{Seed: 3, Transactions: 40_000})
	a.Scan(chain)
	m := a.Train("lstm-tc", "--max-rows", "600", "--split", "random", "--set", "hidden=16", "--set", "learning_rate=0.01")
	require.Greater(t, m.Metrics.ROCAUC, 0.9)
	require.Len(t, m.Features, 40*78)
	require.Contains(t, strings.Join(m.Notes, " "), "simulated")
	shown := a.OK("models", "show", "lstm-tc").Stdout
	require.Contains(t, shown, "rule-labelled")
	require.NotContains(t, strings.ToLower(shown), "illicit")

	payout := harness.One[harness.Tx](a, "tx", truth.Mixers[0].Payouts[20])
	from, to := fmt.Sprint(payout.Height), fmt.Sprint(payout.Height+1)
	var want, got []string
	for _, b := range harness.Lines[harness.Block](a, "block", from, to) {
		want = append(want, b.Txids...)
	}
	scores := harness.Lines[harness.Prediction](a, "predict", "--model", "lstm-tc", "--from", from, "--to", to)
	for _, p := range scores {
		got = append(got, p.ID)
	}
	require.Equal(t, want, got)
	alone := harness.One[harness.Prediction](a, "predict", "--model", "lstm-tc", payout.Txid)
	require.Equal(t, scores[slices.Index(got, payout.Txid)], alone, "a score does not depend on the trees beside it")
	require.Equal(t, "mixing", alone.Class)

	a.Run("explain", payout.Txid, "--model", "lstm-tc").Expect(t, 1, "train gbt --task mixing")
	a.Run("predict", "--model", "lstm-tc", "--findings").Expect(t, 1, "no findings")
}

// An explanation shows every column of a row.
func TestLevelsMatchANaiveWalk(t *testing.T) {
	t.Parallel()
	a := harness.New(t)
	chain, truth := harness.Simulate(t, simulate.Options{Seed: 4, Transactions: 6000})
	a.Scan(chain, "--to", "400")
	a.Scan(chain) // so that some spends come late
	a.Train("tree", "--task", "mixing", "--max-rows", "200", "--folds", "2")

	var heights, txids []string
	for height := range truth.Totals.Blocks {
		heights = append(heights, fmt.Sprint(height))
	}
	c := naive{place: map[string]int{}}
	for _, b := range harness.Each[harness.Block](a, "block", heights) {
		for _, txid := range b.Txids {
			c.place[txid], txids = len(txids), append(txids, txid)
		}
	}
	c.txs = harness.Each[harness.Tx](a, "tx", txids)

	type explanation struct {
		Features struct {
			Values []struct {
				Name  string
				Value float64 `json:"feature_value"`
			}
		}
	}
	var anyCapped bool
	for _, txid := range []string{txids[5], txids[len(txids)-1], truth.Mixers[0].Payouts[35], truth.CoinJoins["wasabi2"][0]} {
		want, capped := c.row(txid)
		values := harness.One[explanation](a, "explain", txid, "--model", "tree").Features.Values
		require.Len(t, values, 40*78)
		for _, v := range values {
			require.InDelta(t, want[v.Name], v.Value, 1e-6*(1+want[v.Name]), "%s of %s", v.Name, txid)
			delete(want, v.Name)
		}
		require.Empty(t, want)
		anyCapped = anyCapped || capped
	}
	require.True(t, anyCapped)
}

// Most of these blocks' inputs spend coins that the graph does not have.
func TestRealBlocksWithUnknownInputs(t *testing.T) {
	t.Parallel()
	a := harness.New(t)
	status := a.Scan(realdata.Path(t, "mainnet/run-831328"))
	m := a.Train("lstm-tc", "--folds", "2", "--set", "hidden=8", "--set", "learning_rate=0.02")
	require.EqualValues(t, 10*status.CoinJoins, m.Data.TestRows)
	require.Greater(t, m.Metrics.ROCAUC, 0.8)
	require.NotContains(t, strings.Join(m.Notes, " "), "simulated")
}

func TestRefusals(t *testing.T) {
	t.Parallel()
	a := harness.New(t)
	for flags, message := range map[string]string{
		"--set hidden=64,32": "one width", "--set batch=0": "batch", "--max-rows 200000": "at most 100000",
		"--aggregate": "levels of trees", "--task illicit": "kind of model", "--score": "no findings",
	} {
		a.Run(append([]string{"train", "lstm-tc"}, strings.Fields(flags)...)...).Expect(t, 2, message)
	}
	plain := craft.New()
	plain.Mint(plain.P2WPKH(craft.BTC))
	a.Scan(plain.Write(t))
	a.Run("train", "lstm-tc").Expect(t, 1, "no mixing to learn from")
}
