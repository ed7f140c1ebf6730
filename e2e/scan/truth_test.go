package scan

import (
	"flag"
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/harness"
	"github.com/assay-btc/assay/internal/simulate"
)

var truthSeeds = flag.Uint64("seeds", 4, "how many simulated chains to hold against their ground truth")

func sorted(texts []string) []string { return slices.Compact(slices.Sorted(slices.Values(texts))) }

func TestFindingsEqualTheTruth(t *testing.T) {
	t.Parallel()
	for seed := range *truthSeeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			source, truth := harness.Simulate(t, simulate.Options{Seed: 7000 + seed, Transactions: []int64{5_000, 12_000, 25_000, 60_000}[seed%4]})
			a := harness.New(t)
			a.Scan(source)
			checkMixers(t, truth, a.Findings("mixer"))

			found := map[string][]string{}
			for _, f := range a.Findings("coinjoin") {
				found[f.Rule] = append(found[f.Rule], f.Txids...)
			}
			require.Equal(t, truth.CoinJoins, found)
		})
	}
}

func checkMixers(t *testing.T, truth *simulate.Truth, findings []harness.Finding) {
	require.NotEmpty(t, truth.Mixers)
	require.NotEmpty(t, truth.LookAlikes)
	byID, flagged := map[string]harness.Finding{}, map[string]bool{}
	for _, f := range findings {
		byID[f.ID] = f
		for _, txid := range f.Txids {
			flagged[txid] = true
		}
	}
	for _, chain := range truth.LookAlikes {
		require.False(t, slices.ContainsFunc(chain.Payouts, func(txid string) bool { return flagged[txid] }), chain.Reason)
	}
	require.Len(t, findings, len(truth.Mixers))
	for _, chain := range truth.Mixers {
		f := byID[chain.Payouts[0]]
		e := f.Evidence.Mixer
		require.Equal(t, chain.Payouts, f.Txids)
		require.Equal(t, chain.ScriptType == "p2sh", f.Rule == "p2sh")
		require.ElementsMatch(t, chain.Anomalies, e.Anomalies)
		require.NotNil(t, e.Sweeper)
		require.Equal(t, chain.Sweeper, e.Sweeper.Txid)
		require.Equal(t, sorted(chain.Recipients), sorted(e.Recipients))
		require.Equal(t, chain.Depositors, sorted(e.Depositors))
	}
}
