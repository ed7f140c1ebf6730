package explain

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/harness"
	"github.com/assay-btc/assay/internal/realdata"
	"github.com/assay-btc/assay/internal/simulate"
)

func requireAddsUp(t *testing.T, why harness.Explanation, score float64) {
	t.Helper()
	require.InDelta(t, score, why.Prediction, 1e-5)
	require.InDelta(t, score, why.Features.Sum(), 1e-5)
	require.InDelta(t, score, why.Edges.Sum(), 1e-5)
	require.NotEmpty(t, why.Features.Values)
	require.NotNil(t, why.Features.FidelityPlus)
	require.Contains(t, why.Account[0], fmt.Sprintf("%.3f", why.Prediction))
}

func TestEveryKindAddsUpOnTheRealRows(t *testing.T) {
	t.Parallel()
	a, dir := harness.New(t), realdata.Path(t, "elliptic")
	for recipe, method := range map[string]string{
		"gbt": "treeshap", "forest": "treeshap", "tree": "treeshap", "gbt --aggregate --embed gcn": "treeshap", "tree --autoencoder": "sampled",
		"logistic": "sampled", "svm": "sampled", "mlp": "sampled", "cnn --epochs 3": "sampled", "gcn --epochs 30": "sampled", "gat --epochs 10": "sampled",
	} {
		a.Train(append(strings.Fields(recipe), "--elliptic", dir, "--split", "random", "--name", "m")...)
		all := harness.Lines[harness.Prediction](a, "predict", "--model", "m")
		// The least sure row: a score that has rounded to 1 may move with no feature.
		row := slices.MinFunc(all, func(a, b harness.Prediction) int { return cmp.Compare(math.Abs(a.Score-0.5), math.Abs(b.Score-0.5)) })
		why := harness.One[harness.Explanation](a, "explain", row.ID, "--model", "m", "--elliptic", dir, "--samples", "1000")
		requireAddsUp(t, why, row.Score)
		require.Equal(t, method, why.Features.Method, recipe)
		require.Equal(t, method == "sampled", why.Features.Error > 0, recipe)
		require.Equal(t, strings.HasPrefix(recipe, "gcn") || strings.HasPrefix(recipe, "gat"), len(why.Edges.Values) > 0, recipe)
	}
	a.Run("explain", "7", "--model", "m").Expect(t, 1, "not among the rows")
	a.Run("explain", "7", "--model", "m", "--samples", "5").Expect(t, 2, "samples")
	a.Run("explain", "--model", "m", "--top", "5").Expect(t, 1, "has not scored")
}

func TestTheDemoRunsTheWholeChain(t *testing.T) {
	t.Parallel()
	a, plots := harness.New(t), t.TempDir()
	require.Contains(t, a.OK("demo", "--no-serve").Stdout, "Model demo@1 scores")
	stored, findings := harness.Lines[harness.Explanation](a, "explain", "--model", "demo", "--stored"), a.Findings("score")
	require.Len(t, stored, 10)
	digest := a.Status().Digest
	for rank, why := range stored {
		require.Equal(t, []string{findings[rank].ID, "demo@1", digest}, []string{why.ID, why.Model, why.Digest})
	}
	requireAddsUp(t, stored[0], harness.One[harness.Prediction](a, "predict", "--model", "demo", stored[0].ID).Score)

	a.OK("explain", "--model", "demo", "--plots", plots)
	for _, name := range []string{"importance.svg", "beeswarm.png"} {
		require.FileExists(t, filepath.Join(plots, name))
	}
	a.OK("demo", "--no-serve")
	require.Len(t, harness.Lines[harness.Model](a, "models", "list"), 1)
}

func TestAKilledJobRepeatsNoExplanation(t *testing.T) {
	t.Parallel()
	a, plots := harness.New(t), t.TempDir()
	chain, _ := harness.Simulate(t, simulate.Options{Seed: 8, Transactions: 10_000})
	a.OK("labels", "import", filepath.Join(chain, simulate.LabelsFile))
	a.Scan(chain)
	a.Train("gcn", "--epochs", "20", "--balance", "weights", "--score")
	stored := func() []harness.Explanation {
		return harness.Lines[harness.Explanation](a, "explain", "--model", "gcn", "--stored")
	}

	// On one core, so many take far longer than seeing the first three and killing the job.
	p := a.With("GOMAXPROCS=1").Start("explain", "--model", "gcn", "--top", "1000")
	require.True(t, p.Await("explain", 1), p.Stderr())
	a.AwaitJob(harness.Lines[harness.Job](a, "jobs", "list")[0].ID, func(j harness.Job) bool { return j.Stage("explain").Done >= 3 })
	require.Equal(t, -1, p.Kill().Code)
	before := stored()

	ranks := a.Findings("score")
	top := min(slices.IndexFunc(ranks, func(f harness.Finding) bool { return f.ID == before[len(before)-1].ID })+3, len(ranks))
	a.Run("explain", "--model", "gcn", "--top", fmt.Sprint(top)).Expect(t, 0, fmt.Sprintf("Resuming explain: %d of %d", len(before), top))
	after := stored()
	require.Len(t, after, top)
	require.Subset(t, after, before, "each has the time that its making took, so one made again would differ")

	why := harness.One[harness.Explanation](a, "explain", after[0].ID, "--model", "gcn", "--plots", plots)
	require.Equal(t, after[0], why)
	requireAddsUp(t, why, harness.One[harness.Prediction](a, "predict", "--model", "gcn", why.ID).Score)
	a.OK("tx", why.Edges.Values[0].From, why.Edges.Values[0].To)
	for _, name := range []string{"waterfall.svg", "edges.png", "neighbourhood.svg"} {
		require.FileExists(t, filepath.Join(plots, name))
	}

	// The newest coinbase has no edge at all.
	alone := harness.One[harness.Block](a, "block", "799").Txids[0]
	why = harness.One[harness.Explanation](a, "explain", alone, "--model", "gcn")
	requireAddsUp(t, why, harness.One[harness.Prediction](a, "predict", "--model", "gcn", alone).Score)
	require.Empty(t, why.Edges.Values)
}
