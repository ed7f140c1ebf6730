package scan

import (
	"testing"
	"time"

	"github.com/btcsuite/btcd/wire/v2"
	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/craft"
	"github.com/assay-btc/assay/e2e/harness"
)

func TestMixerEvidenceAndChainFeatures(t *testing.T) {
	t.Parallel()
	c := craft.New()
	var depositors, deposits, service []string
	keep := func(c *craft.Chain, value int64) *wire.TxOut {
		out := c.P2SH(value)
		service = append(service, addressOf(out))
		return out
	}
	p := &peel{Chain: c, value: 50 * btc, keep: keep}
	for range 5 {
		savings := c.P2WPKH(10 * btc)
		deposit := craft.Spend(c.Mint(savings), keep(c, 10*btc))
		c.Mine(time.Minute, deposit)
		p.front = append(p.front, craft.Coins(deposit)...)
		depositors, deposits = append(depositors, addressOf(savings)), append(deposits, deposit.TxID())
	}
	sweeper := &harness.Sweeper{Txid: p.gather(nil), Inputs: 5, P2SHOutputs: 1}
	p.pay(10, pace).stray(1).pay(45, pace).stray(1).pay(3, pace)
	inChain := len(service)
	p.stray(2)
	short := p2shPeel(c).pay(1, pace)

	a := harness.New(t)
	a.Scan(c.Write(t))
	f := harness.One[harness.Finding](a, "findings", "--kind", "mixer")
	require.Equal(t, []any{p.payouts[0], "p2sh", p.payouts}, []any{f.ID, f.Rule, f.Txids})
	require.Equal(t, harness.MixerEvidence{
		Length: 60, MedianGap: 30, Paid: 58 * payout, Sweeper: sweeper, Anomalies: p.anomalies[:2],
		Service: service[:inChain], Recipients: p.recipients, Depositors: depositors, Deposits: deposits,
	}, f.Evidence.Mixer)

	type tx struct {
		Features []harness.ChainFeatures `json:"chain_features"`
	}
	txs := harness.Each[tx](a, "tx", []string{p.payouts[12], short.payouts[0], p.anomalies[0]})
	bothRules := func(f harness.ChainFeatures) []harness.ChainFeatures {
		features := []harness.ChainFeatures{f, f}
		features[0].Rule, features[1].Rule = "p2sh", "same-type"
		return features
	}
	const pattern = "p2sh>p2sh+p2wpkh"
	require.Equal(t, bothRules(harness.ChainFeatures{
		Chain: p.payouts[0], Mixer: true, Length: 60, MedianGap: new(30.0), Sweeper: sweeper,
		Backward: harness.ChainSide{Length: 13, Anomalies: 1, Patterns: map[string]int{pattern: 12}},
		Forward:  harness.ChainSide{Length: 46, Anomalies: 1, Patterns: map[string]int{pattern: 45}},
	}), txs[0].Features)
	empty := harness.ChainSide{Patterns: map[string]int{}}
	require.Equal(t, bothRules(harness.ChainFeatures{Chain: short.payouts[0], Length: 1, Backward: empty, Forward: empty}), txs[1].Features)
	require.Empty(t, txs[2].Features)
}
