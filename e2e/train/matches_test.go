package train

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/harness"
	"github.com/assay-btc/assay/internal/simulate"
	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/elliptic"
	"github.com/assay-btc/assay/services/trainer/elliptic/elliptictest"
)

// An anonymised chain's step n ends with block 100 + 18n.
const lastStep, lastStepHeight = 26, 100 + 18*26

func anonymised(t *testing.T) (chain, dir string) {
	chain, _ = harness.Simulate(t, simulate.Options{Seed: 8, Transactions: 20_000})
	dir = t.TempDir()
	require.NoError(t, elliptictest.Write(chain, dir, 1))
	return chain, dir
}

func TestLaterStepsAreOnlyTestedOn(t *testing.T) {
	t.Parallel()
	a := harness.New(t)
	_, dir := anonymised(t)
	set, err := elliptic.Load(t.Context(), dir)
	require.NoError(t, err)
	steps := dataset.Pick(set.Steps, dataset.Labelled(set.Y))
	m, last := a.Train("tree", "--elliptic", dir), int32(0)
	_, err = fmt.Sscanf(m.Tested, "on the time steps after %d", &last)
	require.NoError(t, err)
	later := len(slices.DeleteFunc(slices.Clone(steps), func(step int32) bool { return step <= last }))
	require.Equal(t, []int{len(steps) - later, later}, []int{m.Data.TrainRows, m.Data.TestRows})
	require.InDelta(t, 0.3, float64(later)/float64(len(steps)), 0.1)

	train := func() harness.Model {
		return a.Train("gcn", "--epochs", "3", "--elliptic", dir, "--last-step", fmt.Sprint(lastStep))
	}
	before, path := train(), filepath.Join(dir, elliptic.FeaturesFile)
	file, err := os.ReadFile(path)
	require.NoError(t, err)
	var changed []byte
	for line := range bytes.Lines(file) {
		var id, step int
		_, err := fmt.Sscanf(string(line), "%d,%d,", &id, &step)
		require.NoError(t, err)
		if step > lastStep {
			line = bytes.ReplaceAll(line, []byte(",-"), []byte(",1"))
		}
		changed = append(changed, line...)
	}
	require.NoError(t, os.WriteFile(path, changed, 0o600))
	after := train()
	require.Equal(t, before.Weights, after.Weights)
	require.NotEqual(t, before.Metrics, after.Metrics)
}

func TestMatchedRowsGainChainFeatures(t *testing.T) {
	t.Parallel()
	a := harness.New(t)
	chain, dir := anonymised(t)
	a.Scan(chain)
	a.OK("elliptic", "match", dir, "--import-labels")
	files := []string{"--elliptic", dir, "--matches", filepath.Join(dir, elliptic.MatchesFile)}
	args := append([]string{"logistic", "--last-step", fmt.Sprint(lastStep)}, files...)
	m := a.Train(args...)
	require.Len(t, m.Features, 169+17)
	require.Greater(t, m.Metrics.ROCAUC, 0.7)
	require.NotEmpty(t, harness.Lines[harness.Prediction](a, "predict", "--model", "logistic", "--from", "30", "--to", "30"))
	a.Run("predict", "--model", "logistic", "--elliptic", dir).Expect(t, 1, "--matches")

	// Mixers' chains go on after the training period, and that must not show.
	early := harness.New(t)
	early.Scan(chain, "--to", fmt.Sprint(lastStepHeight))
	require.Equal(t, m.Weights, early.Train(args...).Weights)

	few := a.Train(append([]string{"tree", "--candidates", "--folds", "2"}, files...)...)
	require.Less(t, few.Data.TrainRows, m.Data.TrainRows)

	// The same candidates come from the graph and the imported labels, and are sampled too.
	all := a.Train("tree", "--candidates", "--folds", "2")
	require.Equal(t, few.Data.TrainRows, all.Data.TrainRows)
	require.Greater(t, all.Data.TrainRows, 40)
	require.Equal(t, 40, a.Train("tree", "--candidates", "--folds", "2", "--max-rows", "40").Data.TrainRows)
}
