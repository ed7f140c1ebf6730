package shapes

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/harness"
	"github.com/assay-btc/assay/internal/realdata"
	"github.com/assay-btc/assay/internal/simulate"
)

type finding struct {
	ID, Kind string
	Txids    []string
	Evidence struct {
		PeelChain struct {
			Peeled    int64 `json:"peeled_sat"`
			Remainder int64 `json:"remainder_sat"`
			Vouts     []int `json:"remainder_vouts"`
		} `json:"peel_chain"`
		Mixer struct {
			ServiceID string `json:"service_id"`
		}
		Service json.RawMessage `json:"mixer_service"`
	}
}

func findings(a *harness.Assay, kind string, flags ...string) []finding {
	return harness.Lines[finding](a, append([]string{"findings", "--kind", kind}, flags...)...)
}

func ids(all []finding) (ids []string) {
	for _, f := range all {
		ids = append(ids, f.ID)
	}
	return ids
}

func TestBlockSciPeelChain(t *testing.T) {
	t.Parallel()
	a, source := harness.New(t), realdata.Path(t, "chains/regtest-blocksci")
	var named map[string]any
	require.NoError(t, json.Unmarshal(realdata.Read(t, source+"/output.json"), &named))
	a.Scan(source)
	// The transaction that funds the chain keeps over five times what it pays too.
	chains := findings(a, "peel-chain", "--set", "shape.peel_min_length=11")
	require.Len(t, chains, 1)
	require.Len(t, chains[0].Txids, 11)
	assert.Equal(t, named["funding-tx-peeling-chain"], chains[0].ID)
	e := chains[0].Evidence.PeelChain
	for i := range 10 {
		assert.Equal(t, named[fmt.Sprintf("peeling-chain-%d-tx", i)], chains[0].Txids[i+1])
		assert.EqualValues(t, named[fmt.Sprintf("peeling-chain-%d-position", i)], e.Vouts[i+1])
	}
	assert.Equal(t, []int64{799_990_000 + 450_000_000, 3_749_900_000}, []int64{e.Peeled, e.Remainder})
	assert.Empty(t, findings(a, "peel-chain", "--set", "shape.peel_min_length=12"))
	assert.Contains(t, ids(findings(a, "batch-payout")), named["fan-8-tx"])
	a.Run("findings", "--set", "mixer.min_length=2").Expect(t, 2, "only shape.*")
}

func TestTheGraphAgreesWithInspect(t *testing.T) {
	t.Parallel()
	a := harness.New(t)
	verdicts := inspect(a, realdata.Glob(t, "mainnet/run-831328", "*.bin")...)
	assert.Equal(t, census{
		"whirlpool": 27, "wasabi2": 3, "joinmarket": 2, "whirlpool-tx0": 18, "market-trade": 626, "joint-funding": 22,
		"coinbase": 8, "data": 1, "sweep": 639, "batch-payout": 1008, "peel-step": 4566, "payment": 14563, "other": 1421,
	}, count(verdicts))
	a.Scan(realdata.Path(t, "mainnet/run-831328"), "--range-size", "3MB")
	byShape := map[string][]string{}
	var sample []verdict
	var txids []string
	for _, v := range verdicts {
		if byShape[v.Shape] = append(byShape[v.Shape], v.Txid); len(byShape[v.Shape]) <= 30 {
			sample, txids = append(sample, v), append(txids, v.Txid)
		}
	}
	assert.Equal(t, sample, harness.Each[verdict](a, "tx", txids))
	for _, kind := range []string{"market-trade", "sweep", "batch-payout"} {
		assert.Equal(t, byShape[kind], ids(findings(a, kind)), kind)
	}
	assert.Equal(t, byShape["coinjoin"], ids(harness.Lines[finding](a, "findings")), "no shapes without --kind")
}

func TestSimulatedChain(t *testing.T) {
	t.Parallel()
	source, truth := harness.Simulate(t, simulate.Options{Seed: 7002, Transactions: 25_000})
	whole, pieces := harness.New(t), harness.New(t)
	whole.Scan(source, "--range-size", "100MB")
	pieces.Scan(source, "--range-size", "200KB", "--to", fmt.Sprint(truth.Totals.Height/2))
	pieces.Scan(source, "--range-size", "200KB")
	for _, args := range []string{"peel-chain --set shape.peel_min_length=2", "sweep", "batch-payout", "market-trade", "mixer-service"} {
		command := strings.Fields("findings --json --kind " + args)
		require.True(t, whole.OK(command...).Stdout == pieces.OK(command...).Stdout, args)
	}

	assert.Len(t, findings(pieces, "market-trade"), int(truth.Trades))
	assert.Subset(t, ids(findings(pieces, "sweep")), []string{truth.Mixers[0].Sweeper, truth.LookAlikes[0].Sweeper})
	require.NotEmpty(t, truth.Tx0s)
	assert.Equal(t, census{"whirlpool-tx0": len(truth.Tx0s)}, count(harness.Each[verdict](pieces, "tx", truth.Tx0s)))

	chainOf := map[string]string{}
	for _, f := range findings(pieces, "peel-chain", "--set", "shape.peel_min_length=2") {
		for _, txid := range f.Txids {
			require.Empty(t, chainOf[txid], "a step is in two chains")
			chainOf[txid] = f.ID
		}
	}
	serviceOf, bySweeper := map[string]string{}, map[string]string{}
	for _, f := range findings(pieces, "mixer") {
		serviceOf[f.ID] = f.Evidence.Mixer.ServiceID
	}
	for _, chain := range truth.Mixers {
		breaks := 0
		for i, txid := range chain.Payouts {
			if i > 0 && chainOf[txid] != chainOf[chain.Payouts[i-1]] {
				breaks++
			}
		}
		assert.LessOrEqual(t, breaks, len(chain.Anomalies), "only an anomaly breaks a mixer's peel chain")
		if service, seen := bySweeper[chain.Sweeper]; seen {
			assert.Equal(t, service, serviceOf[chain.Payouts[0]])
		}
		bySweeper[chain.Sweeper] = serviceOf[chain.Payouts[0]]
		assert.True(t, slices.ContainsFunc(chain.Payouts, func(txid string) bool { return chainOf[txid] != "" }))
	}
	var services []string
	for _, service := range bySweeper {
		services = append(services, service)
	}
	assert.ElementsMatch(t, services, ids(findings(pieces, "mixer-service")))
}
