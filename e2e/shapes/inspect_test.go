package shapes

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/harness"
	"github.com/assay-btc/assay/internal/realdata"
)

// verdict is what inspect and tx share.
type verdict struct {
	Txid, CoinJoin, Shape string
	MultiParty            *bool `json:"multi_party"`
}

func inspect(a *harness.Assay, args ...string) []verdict {
	return harness.Lines[verdict](a, append([]string{"inspect"}, args...)...)
}

type census map[string]int

func count(verdicts []verdict) census {
	c := census{}
	for _, v := range verdicts {
		if v.CoinJoin != "" {
			v.Shape = v.CoinJoin
		}
		c[v.Shape]++
	}
	return c
}

func TestScannerLabels(t *testing.T) {
	t.Parallel()
	a := harness.New(t)
	file := func(name string) string { return realdata.Path(t, "coinjoin/"+name+".jsonl.gz") }
	for name, want := range map[string]census{
		"whirlpool": {"whirlpool": 705}, "whirlpool-tx0": {"whirlpool-tx0": 358}, "wasabi1": {"wasabi1": 179},
		"wasabi2": {"wasabi2": 17, "other": 2}, "other-equal-output": {"joinmarket": 36, "batch-payout": 3, "other": 236},
	} {
		assert.Equal(t, want, count(inspect(a, file(name))), name)
	}
	assert.Zero(t, count(inspect(a, file("wasabi2"), "--set", "coinjoin.wasabi2.min_inputs=10000"))["wasabi2"])
	late := []string{file("whirlpool"), "--set", "coinjoin.whirlpool.launch=2100-01-01"}
	assert.Zero(t, count(inspect(a, late...))["whirlpool"])
	assert.Equal(t, 705, count(inspect(a, append(late, "--network", "signet")...))["whirlpool"])
	assert.NoDirExists(t, a.Data)
}

func TestNoWhirlpoolOrWasabiBefore2018(t *testing.T) {
	t.Parallel()
	blocks := realdata.Glob(t, "mainnet/scattered", "[0-4]*.bin")
	for _, network := range []string{"mainnet", "regtest"} { // with launch dates, and without
		c := count(inspect(harness.New(t), append(blocks, "--network", network)...))
		assert.Positive(t, c["peel-step"])
		assert.Zero(t, c["whirlpool"]+c["whirlpool-tx0"]+c["wasabi1"]+c["wasabi2"], network)
	}
}

func TestOddTransactions(t *testing.T) {
	t.Parallel()
	a := harness.New(t)
	assert.Equal(t, census{"sweep": 1, "batch-payout": 1, "peel-step": 1, "data": 1, "payment": 1, "other": 2, "wasabi2": 1, "whirlpool": 1},
		count(inspect(a, realdata.Glob(t, "mainnet/transactions", "*")...)))
	assert.Len(t, inspect(a, realdata.Path(t, "mainnet/prevouts/esplora-831802-txs.json.gz")), 2107)
}

func TestBadRecordsFailTheCommandAfterTheRest(t *testing.T) {
	t.Parallel()
	a, path := harness.New(t), filepath.Join(t.TempDir(), "some.jsonl")
	lines := strings.SplitAfterN(string(realdata.Read(t, realdata.Path(t, "coinjoin/whirlpool.jsonl.gz"))), "\n", 4)
	require.NoError(t, os.WriteFile(path, []byte(lines[0]+lines[1][:200]+"\n"+lines[2]), 0o600))
	out := a.Run("inspect", "--csv", path+".missing", os.DevNull, path).Expect(t, 1, "some.jsonl.missing", "holds no transactions", "some.jsonl: line 2:").Stdout
	assert.True(t, strings.HasPrefix(out, "txid,coinjoin,shape,multi_party,confidence,rule_version,reason,"), out)
	assert.Equal(t, 2, strings.Count(out, ",whirlpool,coinjoin,true,95,1,"))
	a.Run("inspect", path, "--set", "shape.peel_min_ratio=0").Expect(t, 2, "shape.peel_min_ratio is 0")
	a.Run("inspect", path, "--network", "moon").Expect(t, 2, "unknown network")

	piped := exec.Command(harness.Binary(t), "inspect", "-")
	piped.Env, piped.Stdin = a.Env, strings.NewReader(lines[0])
	text, err := piped.Output()
	require.NoError(t, err)
	assert.Contains(t, string(text), "whirlpool coinjoin, confidence 95, multi-party. It turns 6 inputs into 6 outputs")
}
