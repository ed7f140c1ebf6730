package coinjoin

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type census map[Family]int

func takeCensus(txs []Tx, mainnet bool) census {
	d, c := New(Defaults(), mainnet, realCoordinators), census{}
	for i := range txs {
		c[d.Detect(&txs[i]).Family]++
	}
	return c
}

func TestScannerLabels(t *testing.T) {
	for _, c := range []struct {
		file           string
		known, unknown census
	}{
		{"whirlpool", census{Whirlpool: 705}, census{Whirlpool: 705}},
		{"whirlpool-tx0", census{None: 358}, census{None: 358}},
		{"wasabi1", census{Wasabi1: 179}, census{Wasabi1: 179}},
		// Two rows are one owner's splits into a single denomination.
		{"wasabi2", census{Wasabi2: 17, None: 2}, census{Wasabi2: 17, None: 2}},
		{"other-equal-output", census{JoinMarket: 36, None: 239}, census{JoinMarket: 36, None: 239}},
	} {
		txs := readEsplora(t, "coinjoin/"+c.file+".jsonl.gz")
		assert.Equal(t, c.known, takeCensus(txs, true), c.file)
		assert.Equal(t, c.unknown, takeCensus(withUnknownInputs(txs), true), "%s, inputs unknown", c.file)
	}
}

func TestRunOfBlocks(t *testing.T) {
	txs := readBlocks(t, "mainnet/run-831328")
	want := census{Whirlpool: 27, Wasabi2: 3, JoinMarket: 2, None: 22_872}
	assert.Equal(t, want, takeCensus(txs, true))
	assert.Equal(t, want, takeCensus(withUnknownInputs(txs), true))

	d, possible := New(Defaults(), true, realCoordinators), 0
	for _, tx := range txs {
		if d.Possible(len(tx.Inputs), len(tx.Outputs)) {
			possible++
		}
	}
	assert.Equal(t, 904, possible)
	assert.Zero(t, testing.AllocsPerRun(1, func() {
		for i := range txs {
			d.Detect(&txs[i])
		}
	}))
}

func TestNoWhirlpoolOrWasabiBefore2018(t *testing.T) {
	txs := slices.DeleteFunc(readBlocks(t, "mainnet/scattered"), func(tx Tx) bool {
		return time.Unix(tx.Time, 0).UTC().Year() >= 2018
	})
	assert.Equal(t, census{JoinMarket: 10, None: 19_984}, takeCensus(txs, true))
	assert.Equal(t, census{JoinMarket: 22, None: 19_972}, takeCensus(txs, false), "without launch dates")
}

func TestSingleTransactions(t *testing.T) {
	d := New(Defaults(), true, realCoordinators)
	for name, want := range map[string]Match{
		"whirlpool-coinjoin":   {Whirlpool, 95, 5_000_000, 5},
		"wabisabi-coinjoin":    {Wasabi2, 95, 2_097_152, 20},
		"joinmarket-coinjoin":  {}, // two parties, which the defaults cannot tell from a payment
		"batch-withdrawal-143": {},
		"bare-multisig":        {},
		"dust-attack-555":      {},
		"taproot-script-path":  {},
	} {
		require.Equal(t, want, d.Detect(&readEsplora(t, "mainnet/transactions/"+name+".json")[0]), name)
	}
}

func BenchmarkDetect(b *testing.B) {
	txs, d := readBlocks(b, "mainnet/run-831328"), New(Defaults(), true, realCoordinators)
	for b.Loop() {
		for i := range txs {
			d.Detect(&txs[i])
		}
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(txs)), "ns/tx")
}
