package scan

import (
	"encoding/json"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/harness"
	"github.com/assay-btc/assay/e2e/oracle"
	"github.com/assay-btc/assay/internal/realdata"
)

func TestRealTotals(t *testing.T) {
	t.Parallel()
	type totals struct{ from, height, txs, inputs, unresolved, outputs, addresses, fees int64 }
	scan := func(t *testing.T, source string, want totals, warnings ...string) *harness.Assay {
		a := harness.New(t)
		a.Run("scan", source).Expect(t, 0, warnings...)
		s := a.Status()
		require.Equal(t, "mainnet", s.Network)
		require.Equal(t, want, totals{s.From, s.Height, s.Transactions, s.Inputs, s.UnresolvedInputs, s.Outputs, s.Addresses, s.Fees})
		return a
	}
	t.Run("the first blocks", func(t *testing.T) {
		a := scan(t, realdata.Btcd(t, "blk_0_to_14131.dat"), totals{0, 14_131, 14_247, 865, 0, 14_282, 14_199, 214_000_000})
		const firstPayment = "f4184fc596403b9d638783cf57adfe4c75c605f6356fbc91338530e9831e9e16"
		tx := harness.One[harness.Tx](a, "tx", firstPayment)
		require.Equal(t, "1Q2TWHE3GMdB6BZKafqwxXtWAWgFt5Jvm3", tx.Outputs[0].Address)
		require.Equal(t, firstPayment, harness.One[harness.Tx](a, "tx", tx.Inputs[0].Txid).Outputs[0].SpentBy)
		require.EqualValues(t, 18e8, harness.One[harness.Address](a, "address", "12cbQLTFMXRnSzktFkuoG3eHoMeFtpTu3S").Balance)
	})
	t.Run("a torn tail", func(t *testing.T) {
		scan(t, realdata.Path(t, "chains/mainnet-torn-tail"), totals{0, 4_521, 4_583, 260, 0, 4_609, 4_569, 201_000_000}, "Warning", "blk00000.dat")
	})
	t.Run("a run of 2024", func(t *testing.T) {
		source := realdata.Path(t, "mainnet/run-831328")
		a := scan(t, source, totals{831_328, 831_335, 22_904, 46_253, 30_404, 83_835, 46_598, 66_602_944})
		families := map[string]int{}
		for _, f := range a.Findings("coinjoin") {
			families[f.Rule]++
		}
		require.Equal(t, 27, families["whirlpool"])
		require.Equal(t, 3, families["wasabi2"])

		stepwise := harness.New(t)
		for height := 831_328; height <= 831_335; height++ {
			stepwise.Scan(source, "--to", strconv.Itoa(height))
		}
		require.Equal(t, a.Answer(), stepwise.Answer())
	})
}

func TestEveryRealChainScans(t *testing.T) {
	t.Parallel()
	type span struct {
		network      string
		from, height int64
	}
	known := map[string]span{
		"mainnet-torn-tail": {"mainnet", 0, 4521}, "mainnet-two-files": {"mainnet", 0, 599},
		"testnet3": {"testnet3", 0, 400}, "testnet3-no-genesis": {"testnet3", 1, 4000},
		"signet": {"signet", 0, 69}, "regtest-core": {"regtest", 0, 4}, "regtest-blocksci": {"regtest", 0, 201},
	}
	for _, source := range realdata.Glob(t, "chains", "*") {
		t.Run(filepath.Base(source), func(t *testing.T) {
			a := harness.New(t)
			s := a.Scan(source)
			require.Zero(t, s.UnresolvedInputs)
			if want, ok := known[filepath.Base(source)]; ok {
				require.Equal(t, want, span{s.Network, s.From, s.Height})
			}
			if s.Network == "regtest" {
				oracle.Compare(a, oracle.Read(t, source), oracle.Window{})
			}
		})
	}
}

func TestScatteredBlocks(t *testing.T) {
	t.Parallel()
	a := harness.New(t)
	a.Run("scan", realdata.Path(t, "mainnet/scattered")).Expect(t, 0, "gaps")
	require.EqualValues(t, 97, a.Status().Blocks)

	t.Run("repeated coinbases", func(t *testing.T) {
		for earlier, later := range map[int64]int64{91_722: 91_880, 91_812: 91_842} {
			blocks := harness.Each[harness.Block](a.In(t), "block", []string{strconv.FormatInt(earlier, 10), strconv.FormatInt(later, 10)})
			require.Equal(t, blocks[0].Txids[0], blocks[1].Txids[0])
			tx := harness.One[harness.Tx](a.In(t), "tx", blocks[0].Txids[0])
			require.Equal(t, later, tx.Height)
			miner := harness.One[harness.Address](a.In(t), "address", tx.Outputs[0].Address)
			require.EqualValues(t, 100e8, miner.Received)
			require.Equal(t, []int64{later, earlier}, []int64{miner.History[0].Height, miner.History[1].Height})
		}
	})

	t.Run("Core's answers", func(t *testing.T) {
		var heights, txids []string
		var blocks []coreBlock
		var txs []coreTx
		for _, path := range realdata.Glob(t, "mainnet/core-json", "*.json.gz") {
			var b coreBlock
			require.NoError(t, json.Unmarshal(realdata.Read(t, path), &b))
			if b.Height == 0 { // not among the scattered blocks
				genesis := harness.New(t)
				genesis.Scan(realdata.Path(t, "chains/mainnet-two-files"))
				b.check(t, harness.One[harness.Block](genesis, "block", "0"))
				b.Tx[0].check(t, harness.One[harness.Tx](genesis, "tx", b.Tx[0].Txid))
				continue
			}
			heights, blocks, txs = append(heights, strconv.FormatInt(b.Height, 10)), append(blocks, b), append(txs, b.Tx...)
		}
		for i, got := range harness.Each[harness.Block](a.In(t), "block", heights) {
			blocks[i].check(t, got)
			txids = append(txids, got.Txids...)
		}
		for i, got := range harness.Each[harness.Tx](a.In(t), "tx", txids) {
			txs[i].check(t, got)
		}
	})
}
