package addresses

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/harness"
	"github.com/assay-btc/assay/internal/simulate"
	"github.com/assay-btc/assay/internal/simulate/truth"
)

type prediction struct {
	ID, Class, Likeliest, Model string
	Score, Confidence           float64
}

func scanned(t *testing.T, seed uint64, txs int64) (*harness.Assay, *simulate.Truth) {
	a := harness.New(t)
	chain, planted := harness.Simulate(t, simulate.Options{Seed: seed, Transactions: txs})
	a.Scan(chain)
	a.OK("labels", "import", filepath.Join(chain, simulate.LabelsFile))
	return a, planted
}

// firstOf gives the first address of up to n owners of a category.
func firstOf(t *testing.T, planted *simulate.Truth, category string, n int) (addresses []string) {
	seen := map[uint32]bool{}
	require.NoError(t, planted.EachHolding(func(h truth.Holding) error {
		if !seen[h.Owner] && planted.Owner(h.Owner).Category == category && len(addresses) < n && h.Address() != "" {
			seen[h.Owner], addresses = true, append(addresses, h.Address())
		}
		return nil
	}))
	return addresses
}

func train(a *harness.Assay, args ...string) harness.AddressModel {
	return harness.One[harness.AddressModel](a, append([]string{"train"}, args...)...)
}

func share(all []prediction, class string) float64 {
	return float64(len(slices.DeleteFunc(slices.Clone(all), func(p prediction) bool { return p.Class != class }))) / float64(len(all))
}

func TestCategories(t *testing.T) {
	t.Parallel()
	a, planted := scanned(t, 31, 60_000)
	m := train(a, "mlp", "--task", "category")
	require.Greater(t, m.Metrics.MacroF1, 0.8)
	require.Less(t, m.Evaluation.Baseline.MacroF1, 0.2)
	require.Less(t, m.Answers.CalibrationError, 0.1)
	require.NotEmpty(t, m.Importance)
	require.Contains(t, m.Tested, "owners and entities kept apart")
	require.Less(t, train(a, "gbt", "--task", "category", "--shuffle-labels", "--folds", "2", "--epochs", "10").Metrics.MacroF1, 0.3)

	sites, wallets := firstOf(t, planted, truth.Gambling, 5), firstOf(t, planted, truth.Wallet, 100)
	require.Greater(t, share(harness.Each[prediction](a, "predict", wallets, "--model", "mlp"), "unknown"), 0.8)
	forced := harness.One[prediction](a, "predict", "--model", "mlp", "--min-confidence", "0", wallets[0])
	require.Equal(t, forced.Likeliest, forced.Class)
	require.Contains(t, a.OK("predict", "--model", "mlp", sites[0]).Stdout, "predicted gambling")
	require.Contains(t, a.OK("models", "show", "mlp").Stdout, "the macro F1 is from")

	yes := train(a, "gbt", "--task", "category", "--category", "Gambling", "--folds", "2", "--name", "yes", "--features", "activity,graph")
	require.Equal(t, []string{"not gambling", "gambling"}, yes.Classes)
	for _, model := range []string{"mlp", "yes"} {
		why := harness.One[harness.Explanation](a, "explain", sites[0], "--model", model)
		require.InDelta(t, harness.One[prediction](a, "predict", "--model", model, sites[0]).Score, why.Prediction, 1e-5)
		require.InDelta(t, why.Prediction, why.Features.Sum(), 1e-4)
		require.Contains(t, why.Account[len(why.Account)-1], "not who holds the address")
	}

	a.Run("predict", "--model", "mlp", "nonsense", sites[0]).Expect(t, 1, "nonsense")
	a.Run("predict", "--model", "mlp", "--findings").Expect(t, 1, "makes no findings")
	a.Run("findings", "--kind", "score", "--model", "mlp").Expect(t, 1, "makes no findings", "without --findings")
	a.Run("train", "gcn", "--task", "category").Expect(t, 2, "gbt, mlp")
	a.Run("train", "gbt", "--category", "pool").Expect(t, 2, "--task category")
	a.Run("train", "gbt", "--task", "category", "--category", "terrorism").Expect(t, 1, "too few labels")

	chain, other := harness.Simulate(t, simulate.Options{Seed: 32, Transactions: 60_000})
	a.Scan(chain, "--rescan")
	for _, category := range []string{truth.Pool, truth.Gambling, truth.Exchange} {
		require.Greater(t, share(harness.Each[prediction](a, "predict", firstOf(t, other, category, 20), "--model", "mlp", "--min-confidence", "0"), category), 0.7, category)
	}
}

func TestOwners(t *testing.T) {
	t.Parallel()
	a, _ := scanned(t, 33, 30_000)
	m := train(a, "mlp", "--task", "owner", "--epochs", "40")
	require.Greater(t, m.Metrics.Accuracy, 0.67)
	require.Less(t, m.Evaluation.Baseline.Accuracy, 0.2)
	require.Contains(t, m.Tested, "first appear after height")
	require.False(t, slices.ContainsFunc(m.Features, func(name string) bool { return strings.HasPrefix(name, "entity") }))
}

func TestFeatureTables(t *testing.T) {
	t.Parallel()
	a, planted := scanned(t, 34, 8000)
	out := t.TempDir()
	a.OK("study", "features", "--features", "activity,entity,graph", "--out", out)
	type row struct {
		Address      string  `parquet:"address,optional"`
		Transactions float64 `parquet:"transactions,optional"`
		Received     float64 `parquet:"received_sat,optional"`
		Balance      float64 `parquet:"balance_sat,optional"`
		EntitySize   float64 `parquet:"entity_size,optional"`
		Component    float64 `parquet:"component_size,optional"`
	}
	rows, err := parquet.ReadFile[row](filepath.Join(out, "addresses-00000.parquet"))
	require.NoError(t, err)
	require.Len(t, rows, int(planted.Totals.Addresses))
	slices.SortStableFunc(rows, func(a, b row) int { return int(b.Transactions - a.Transactions) })
	require.Greater(t, rows[0].Transactions, 100., "more than are read")
	require.Greater(t, rows[0].Component, float64(len(rows)/2))
	var some []row
	var names []string
	for i := 0; i < len(rows); i += 1 + i/8 {
		some, names = append(some, rows[i]), append(names, rows[i].Address)
	}
	for i, want := range harness.Each[harness.Address](a, "address", names) {
		as := func(n int64) float64 { return float64(float32(n)) }
		require.Equal(t, row{want.Address, as(want.Transactions), as(want.Received), as(want.Balance), as(want.EntitySize), some[i].Component}, some[i])
	}

	a.OK("study", "features", "transactions", "--from", "700", "--to", "700", "--out", out)
	txs, err := parquet.ReadFile[struct {
		Txid string `parquet:"txid,optional"`
	}](filepath.Join(out, "transactions-00000.parquet"))
	require.NoError(t, err)
	block := harness.One[harness.Block](a, "block", "700")
	require.Len(t, txs, len(block.Txids))
	require.Equal(t, block.Txids[1], txs[1].Txid)
}
