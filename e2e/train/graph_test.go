package train

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/harness"
	"github.com/assay-btc/assay/internal/realdata"
	"github.com/assay-btc/assay/internal/simulate"
)

func labelledChain(t *testing.T) (a *harness.Assay, chain string) {
	a = harness.New(t)
	chain, _ = harness.Simulate(t, simulate.Options{Seed: 8, Transactions: 20_000})
	a.OK("labels", "import", filepath.Join(chain, simulate.LabelsFile))
	return a, chain
}

func TestScanTrainsAndScores(t *testing.T) {
	t.Parallel()
	a, chain := labelledChain(t)
	status := a.Scan(chain, "--train", "gbt")
	m := harness.One[harness.Model](a, "models", "show", "gbt")
	require.Equal(t, status.Digest, m.Data.Digest)
	require.Greater(t, m.Metrics.ROCAUC, 0.7)
	require.Equal(t, status.Transactions, m.Scoring.Transactions)

	gcn := a.Train("gcn", "--epochs", "20", "--score", "--balance", "weights")
	require.Equal(t, gcn.Data.TestRows, harness.One[harness.Comparison](a, "models", "compare", "gbt", "gcn").Rows)
	for name, scoring := range map[string]harness.Model{"gbt": m, "gcn": gcn} {
		all := harness.Lines[harness.Prediction](a, "predict", "--model", name)
		require.Len(t, all, int(status.Transactions))
		flagged := slices.DeleteFunc(all, func(p harness.Prediction) bool { return p.Class != "illicit" })
		slices.SortStableFunc(flagged, func(a, b harness.Prediction) int { return cmp.Compare(b.Score, a.Score) })
		require.InDelta(t, len(flagged), scoring.Scoring.Flagged, 1)

		type finding struct {
			ID       string
			Evidence struct{ Score struct{ Score float64 } }
		}
		findings := harness.Lines[finding](a, "findings", "--kind", "score", "--model", name)
		require.Len(t, findings, int(scoring.Scoring.Kept))
		require.NotEmpty(t, findings)
		for _, rank := range []int{0, len(findings) / 2} {
			require.InDelta(t, flagged[rank].Score, findings[rank].Evidence.Score.Score, 1e-5)
			require.InDelta(t, flagged[rank].Score, harness.One[harness.Prediction](a, "predict", "--model", name, findings[rank].ID).Score, 1e-5)
		}
	}
	a.Run("predict", "--model", "gbt", "--elliptic", realdata.Path(t, "elliptic")).Expect(t, 1, "built on the graph's features")
}

// Blocks after the training period must not show in the model, through a
// feature, an edge or a scale.
func TestTrainingSeesOnlyItsOwnPeriod(t *testing.T) {
	t.Parallel()
	const last = 600
	chain, _ := harness.Simulate(t, simulate.Options{Seed: 8, Transactions: 20_000})
	fork, _ := harness.Simulate(t, simulate.Options{Seed: 8, Transactions: 20_000, ForkHeight: last, ForkSeed: 5})
	var weights []string
	for _, source := range []string{chain, fork} {
		b := harness.New(t)
		b.Scan(source)
		labelCoinbases(b, last)
		for _, kind := range []string{"mlp", "gcn"} {
			weights = append(weights, b.Train(kind, "--epochs", "5", "--last-step", fmt.Sprint(last), "--features", "local,hop,degree,louvain,chain").Weights)
		}
	}
	require.Equal(t, weights[:2], weights[2:])
}

// labelCoinbases gives arbitrary classes to some that are spent on both sides of a height.
func labelCoinbases(a *harness.Assay, around int) {
	var heights []string
	for i := range 36 {
		heights = append(heights, fmt.Sprint(around-144+6*i+1))
	}
	rows := "txid,label,category\n"
	for i, block := range harness.Each[harness.Block](a, "block", heights) {
		rows += block.Txids[0] + []string{",x,training_illicit\n", ",x,training_licit\n"}[i%2]
	}
	file := filepath.Join(a.TB.TempDir(), "classes.csv")
	require.NoError(a.TB, os.WriteFile(file, []byte(rows), 0o600))
	a.OK("labels", "import", file)
}

func TestTooFewLabels(t *testing.T) {
	t.Parallel()
	a := harness.New(t)
	chain, _ := harness.Simulate(t, simulate.Options{Seed: 8})
	a.Run("scan", chain, "--train", "gbt").Expect(t, 1, "label")
	require.EqualValues(t, 799, a.Status().Height, "the scan itself stands")
}
