package studies

import (
	"fmt"
	"math"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/btcsuite/btcd/wire/v2"
	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/craft"
	"github.com/assay-btc/assay/e2e/harness"
	"github.com/assay-btc/assay/e2e/oracle"
	"github.com/assay-btc/assay/internal/realdata"
	"github.com/assay-btc/assay/internal/simulate"
)

type taint struct {
	Seeded  int64 `json:"seeded_sat"`
	Unspent int64 `json:"unspent_sat"`
	Fees    int64 `json:"fees_sat"`
}

type networkStudy struct {
	Transactions, Edges int
	Taints              []taint
	Periods             []struct {
		Period   string
		To       int
		Taints   []taint
		Networks []map[string]any
	}
}

func network(a *harness.Assay, args ...string) networkStudy {
	return harness.One[networkStudy](a, append([]string{"study", "network"}, args...)...)
}

// agree runs a study in which every coinbase of a set is a seed, and compares it with a naive one.
func agree(t *testing.T, a *harness.Assay, source string) networkStudy {
	sets := map[any]func(uint32) bool{
		"all": func(uint32) bool { return true }, "P": isP, "Z": isZ, "both": func(n uint32) bool { return isP(n) && isZ(n) },
		"not-P": func(n uint32) bool { return !isP(n) }, "not-Z": func(n uint32) bool { return !isZ(n) },
	}
	out, txs := t.TempDir(), naiveTxs(oracle.Read(t, source))
	got := network(a, "--set", "seeds=100000,outputs=100000", "--out", out)
	for _, p := range got.Periods {
		require.Len(t, p.Networks, len(sets))
		for _, m := range p.Networks {
			for name, want := range naiveMeasures(txs, p.To, sets[m["name"]]) {
				switch where := fmt.Sprint(p.Period, " ", m["name"], " ", name); {
				case math.IsNaN(want):
					require.Nil(t, m[name], where)
				case name == "diameter":
					require.LessOrEqual(t, m[name], want, where)
					require.GreaterOrEqual(t, m[name], 0.8*want, where)
				default:
					require.InDelta(t, want, m[name], 1e-6*math.Abs(want)+1e-12, where)
				}
			}
		}
		for _, lane := range p.Taints {
			require.Equal(t, lane.Seeded, lane.Unspent+lane.Fees)
		}
	}
	held := map[string]int64{}
	for _, row := range rowsOf(t, out, "outputs.csv") {
		sat, err := strconv.ParseInt(row[6], 10, 64)
		require.NoError(t, err)
		held[row[0]] += sat
	}
	require.Equal(t, []int64{got.Taints[0].Unspent, got.Taints[1].Unspent}, []int64{held["P"], held["Z"]})
	require.Len(t, rowsOf(t, out, "measures.csv"), len(sets)*len(got.Periods))
	require.FileExists(t, filepath.Join(out, "gini-taint-z.png"))
	return got
}

func TestTheFirstBlocksOfMainnetMeasureAsTheyDoNaively(t *testing.T) {
	t.Parallel()
	a, source := harness.New(t), realdata.Btcd(t, "blk_0_to_14131.dat")
	a.Scan(source)
	got := agree(t, a, source)
	require.Equal(t, 14_247, got.Transactions)
	require.Len(t, got.Periods, 5)
	require.Equal(t, "2009-05", got.Periods[4].Period)

	sampled := network(a)
	require.Equal(t, []any{"P", 10.0}, []any{sampled.Periods[4].Networks[1]["name"], sampled.Periods[4].Networks[1]["samples"]})
	require.InDelta(t, 1_050, sampled.Periods[4].Networks[1]["nodes"], 50)
	require.NotEqual(t, sampled, network(a, "--seed", "2"))

	killed := a.Start("study", "network")
	killed.Await("networks", 1)
	killed.Kill()
	require.Equal(t, sampled, network(a.With("GOMAXPROCS=3")))

	a.Run("study", "network", "--set", "memory_mib=1").Expect(t, 1, "14247 transactions need about 3 MiB")
}

func TestSatoshisAreConservedOnASimulatedChain(t *testing.T) {
	t.Parallel()
	source, _ := harness.Simulate(t, simulate.Options{Seed: 3})
	a := harness.New(t)
	status := a.Scan(source)
	got := network(a, "--set", "seeds=20,repeats=2")
	require.EqualValues(t, status.Transactions, got.Transactions)
	require.Positive(t, got.Taints[0].Fees)
	for _, lane := range got.Taints {
		require.Equal(t, lane.Seeded, lane.Unspent+lane.Fees)
	}
}

func TestTaintSpreadsFromOwnSeeds(t *testing.T) {
	t.Parallel()
	c := craft.New()
	coins := c.Mint(c.P2WPKH(1_000_000), c.P2WPKH(3_000_000), c.P2WPKH(7))
	var wide, again []*wire.TxOut
	for range 500 {
		wide, again = append(wide, c.P2WPKH(7_200)), append(again, c.P2WPKH(3_600))
	}
	split := craft.Spend(coins[:2], wide...)
	c.Mine(time.Minute, split, craft.Spend(coins[2:], c.P2WPKH(7)))
	mix := craft.Spend(craft.Coins(split), again...)
	c.Mine(time.Minute, mix)
	a := harness.New(t)
	a.Scan(c.Write(t))
	address := harness.One[harness.Tx](a, "tx", coins[0].Hash.String()).Outputs[0].Address

	// A quarter of the split is tainted; it pays a tenth in fees, and the mix half.
	for _, seeds := range [][]string{{address}, {coins[0].String(), address}, {"--file", saved(t, []byte("Seeds\n\naddress\n"+address+"\n"))}} {
		got := network(a, seeds...)
		require.Equal(t, []taint{{1_000_000, 450_000, 550_000}}, got.Taints)
		require.Equal(t, 3, got.Edges)
		require.EqualValues(t, 2, got.Periods[len(got.Periods)-1].Networks[1]["nodes"])
	}
	require.Equal(t, []taint{{1_000_000, 450_000, 550_000}}, network(a, address, "--from", "2").Taints)
	// A seed is topped up, and not counted twice.
	require.Equal(t, []taint{{2_350_000, 1_800_000, 550_000}}, network(a, address, mix.TxHash().String()).Taints)

	absent := fmt.Sprintf("%064x", 1)
	a.Run("study", "network", address, absent).Expect(t, 0, "lacks 1 of the 2 seeds")
	a.Run("study", "network", absent).Expect(t, 1, "none of the seeds")
	a.Run("study", "network", address+"x").Expect(t, 1, "seed 1")
}
