package train

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/harness"
	"github.com/assay-btc/assay/internal/realdata"
	"github.com/assay-btc/assay/services/trainer/weights"
)

// floors are 0.04 below the lowest illicit F1 of each kind's peer on the real
// time step. The MLP and the CNN have no peer, and get logistic regression's.
var floors = map[string]float64{"gbt": 0.87, "forest": 0.85, "tree": 0.79, "logistic": 0.76, "svm": 0.73, "gcn": 0.84, "gat": 0.84, "mlp": 0.76, "cnn": 0.76}

func TestEachKindOnTheRealTimeStep(t *testing.T) {
	t.Parallel()
	dir := realdata.Path(t, "elliptic")
	for kind, floor := range floors {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			a := harness.New(t)
			m := a.Train(kind, "--elliptic", dir, "--folds", "5")
			chance := a.Train(kind, "--elliptic", dir, "--folds", "2", "--shuffle-labels")
			t.Logf("F1 %.3f; shuffled, F1 %.3f and ROC AUC %.3f", m.Metrics.IllicitF1, chance.Metrics.IllicitF1, chance.Metrics.ROCAUC)
			require.Equal(t, 524, m.Data.TestRows)
			require.Equal(t, 524, chance.Data.TestRows)
			require.Len(t, m.Features, 169)
			if slices.Contains([]string{"gbt", "forest", "tree", "logistic", "svm"}, kind) {
				require.Contains(t, m.Features, m.Importance[0].Name)
			}
			require.Positive(t, m.SecondsPerEpoch)
			require.GreaterOrEqual(t, m.Metrics.IllicitF1, floor)
			// Calling every row illicit gives an F1 of 0.27, and from one shuffle to another the AUC varies by about 0.05.
			require.Less(t, chance.Metrics.IllicitF1, 0.3)
			require.InDelta(t, 0.5, chance.Metrics.ROCAUC, 0.15)
		})
	}
}

func TestPipelines(t *testing.T) {
	t.Parallel()
	a, dir := harness.New(t), realdata.Path(t, "elliptic")
	for _, args := range []string{
		"gbt --aggregate --embed gcn --epochs 40", "logistic --autoencoder --balance weights", "forest --balance smote", "gcn --sampled --epochs 60",
		"tree --grid leaves=2,3 --grid leaves=40",
	} {
		m := a.Train(append(strings.Fields(args), "--elliptic", dir, "--split", "random", "--name", "m")...)
		require.Greater(t, m.Metrics.ROCAUC, 0.8, args)
		// What is stored scores as what was tested: on a fifth of the rows, a sound model has most right.
		illicit := 0
		all := harness.Lines[harness.Prediction](a, "predict", "--model", "m")
		for _, p := range all {
			require.Equal(t, p.Score > 0.5, p.Class == "illicit", args)
			if p.Class == "illicit" {
				illicit++
			}
		}
		require.Len(t, all, 2483)
		require.Greater(t, illicit, 50, args)
		one := harness.One[harness.Prediction](a, "predict", "--model", "m", all[7].ID)
		require.InDelta(t, all[7].Score, one.Score, 1e-5, args)
	}
	searched := harness.One[harness.Model](a, "models", "show", "m")
	require.Len(t, searched.Trials, 3)
	best := slices.MaxFunc(searched.Trials, func(a, b harness.Trial) int { return cmp.Compare(a.F1, b.F1) })
	require.Equal(t, best.Settings["leaves"], fmt.Sprint(searched.Settings["leaves"]))
}

func TestStoredModels(t *testing.T) {
	t.Parallel()
	a, dir, out := harness.New(t), realdata.Path(t, "elliptic"), t.TempDir()
	a.Run("train", "gbt", "--elliptic", dir).Expect(t, 1, "--folds")
	a.Run("train", "gbt", "--elliptic", out).Expect(t, 1, "elliptic_txs_features.csv")
	a.Run("train", "gbt", "--set", "width=3").Expect(t, 2, "leaves")
	a.Run("train", "gbt", "--name", "../x").Expect(t, 2, "name")
	a.Run("train", "gbt").Expect(t, 1, "no graph yet")

	train := func(args ...string) harness.Model { return a.Train(append(args, "--elliptic", dir, "--folds", "3")...) }
	first, again, other := train("forest", "--name", "v1.0"), train("forest", "--name", "v1.0"), train("forest", "--name", "v1.0", "--seed", "2")
	require.Equal(t, []int{1, 2, 3}, []int{first.Version, again.Version, other.Version})
	require.Equal(t, first.Weights, again.Weights)
	require.NotEqual(t, first.Weights, other.Weights)

	train("tree", "--name", "stump", "--set", "depth=1")
	require.Less(t, harness.One[harness.Comparison](a, "models", "compare", "v1.0", "stump").McNemar.P, 0.05)
	same := harness.One[harness.Comparison](a, "models", "compare", "v1.0@1", "v1.0@2")
	require.Equal(t, 524, same.Rows)
	require.EqualValues(t, 1, same.McNemar.P)

	a.OK("models", "show", "v1.0", "--plots", out)
	for _, name := range []string{"roc.svg", "roc.png", "confusion.svg", "tsne.png"} {
		require.FileExists(t, filepath.Join(out, name))
	}
	a.OK("models", "export", "v1.0", "--out", filepath.Join(out, "weights"))
	file, err := os.ReadFile(filepath.Join(out, "weights"))
	require.NoError(t, err)
	tensors, err := weights.Decode(file)
	require.NoError(t, err)
	require.NotEmpty(t, tensors.Part("model"))

	a.Run("predict", "--model", "v1.0", strings.Repeat("a", 64)).Expect(t, 1, "built on Elliptic's features")
	a.Run("predict", "--model", "v1.0", "--findings").Expect(t, 1, "built on Elliptic's features")
	a.Run("predict", "--model", "v1.0", "12").Expect(t, 1, "not among the rows")

	backup, scores := filepath.Join(out, "backup"), a.OK("predict", "--model", "v1.0@1").Stdout
	a.OK("backup", backup)
	a.OK("models", "remove", "v1.0@3")
	require.Equal(t, 4, train("tree", "--name", "v1.0").Version, "a number is never used twice")
	a.OK("models", "remove", "v1.0")
	require.Len(t, harness.Lines[harness.Model](a, "models", "list"), 1)
	a.Run("predict", "--model", "v1.0").Expect(t, 1, "no such model")

	restored := harness.New(t)
	restored.OK("restore", backup)
	require.Equal(t, scores, restored.OK("predict", "--model", "v1.0@1").Stdout)
}

func TestAKilledTrainingResumesToTheSameModel(t *testing.T) {
	t.Parallel()
	dir := realdata.Path(t, "elliptic")
	// The run must outlast a checkpoint, so on a quick machine it is made longer.
	for _, epochs := range []string{"1500", "6000", "24000"} {
		a := harness.New(t)
		args := []string{"train", "gcn", "--elliptic", dir, "--split", "random", "--epochs", epochs, "--json"}
		p := a.Start(args...)
		require.True(t, p.Await("train", 1), p.Stderr())
		job := harness.One[harness.Job](a, "jobs", "list").ID
		// A round that ends over a second after the first has saved a checkpoint. One
		// report may be on its way by then, so it takes two, however slow the machine.
		var first time.Time
		var before harness.Stage
		reports := 0
		last := a.AwaitJob(job, func(j harness.Job) bool {
			switch now := j.Stage("train"); {
			case !strings.HasPrefix(now.Unit, "rounds"):
			case first.IsZero():
				first = time.Now()
			case time.Since(first) > time.Second && now.Units != before.Units:
				before, reports = now, reports+1 // the first of these may be older
			}
			return j.State != "running" && j.State != "queued" || reports > 2
		})
		if p.Kill(); last.State != "running" {
			continue
		}
		resumed := a.OK(args...)
		if !strings.Contains(resumed.Stderr, "Resumed gcn after") {
			continue
		}
		require.Contains(t, resumed.Stdout, harness.New(t).Train(args[1:]...).Weights)
		require.Len(t, harness.Lines[harness.Model](a, "models", "list"), 1)
		return
	}
	t.Fatal("no run was caught after a checkpoint")
}
