package train

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/harness"
	"github.com/assay-btc/assay/internal/simulate"
)

type judged struct {
	ID, Kind string
	Txids    []string
	Evidence *struct{}
	Verdict  *struct{ State, Note string }
}

// learn trains a tree with every row tested once, and counts the rows of each class.
func learn(a *harness.Assay, flags ...string) (rows map[string]int, verdicts string) {
	m := harness.One[struct {
		Data struct {
			Verdicts string `json:"verdicts_version"`
		}
		Evaluation struct {
			Classes []struct {
				Name string
				Rows int
			}
		}
	}](a, append([]string{"train", "tree", "--split", "random", "--folds", "2"}, flags...)...)
	rows = map[string]int{}
	for _, c := range m.Evaluation.Classes {
		rows[c.Name] = c.Rows
	}
	return rows, m.Data.Verdicts
}

func TestVerdictsTeachTheNextTrainingAndAreBackedUp(t *testing.T) {
	t.Parallel()
	a := harness.New(t)
	chain, _ := harness.Simulate(t, simulate.Options{Seed: 8, Transactions: 6000})
	a.Scan(chain)
	peels := harness.Lines[judged](a, "findings", "--kind", "peel-chain")
	joins := harness.Lines[judged](a, "findings", "--kind", "coinjoin")
	illicit, licit := peels[0], peels[1]

	// With no label imported, every row comes from a verdict.
	a.OK("findings", "confirm", "peel-chain", illicit.ID, "--conduct", "illicit", "--note", "from the theft")
	a.OK("findings", "dismiss", "peel-chain", licit.ID, "--conduct", "licit")
	a.OK("findings", "confirm", "coinjoin", joins[0].ID)
	want := map[string]int{"illicit": len(illicit.Txids), "licit": len(licit.Txids)}
	rows, before := learn(a, "--score")
	require.Equal(t, want, rows)

	known := slices.Concat(illicit.Txids, licit.Txids)
	scores := slices.DeleteFunc(harness.Lines[judged](a, "findings", "--kind", "score"), func(f judged) bool { return slices.Contains(known, f.ID) })
	a.OK("findings", "confirm", "score", scores[0].ID)
	for _, f := range scores[1:4] {
		a.OK("findings", "confirm", "score", f.ID)
		a.OK("findings", "dismiss", "score", f.ID)
	}
	a.OK("findings", "reopen", "score", scores[3].ID)
	want["illicit"], want["licit"] = want["illicit"]+1, want["licit"]+2
	rows, after := learn(a)
	require.Equal(t, want, rows)
	require.NotEqual(t, before, after)

	backup := filepath.Join(t.TempDir(), "backup")
	a.OK("backup", backup)
	b := harness.New(t)
	b.OK("restore", backup)
	decided := func(a *harness.Assay) []judged {
		return append(harness.Lines[judged](a, "findings", "--state", "confirmed"), harness.Lines[judged](a, "findings", "--state", "dismissed")...)
	}
	require.Len(t, decided(a), 6)
	require.Equal(t, decided(a), decided(b))
}

func TestVerdictsOverruleTheMixingRulesAndOutliveTheGraph(t *testing.T) {
	t.Parallel()
	a := harness.New(t)
	chain, truth := harness.Simulate(t, simulate.Options{Seed: 8, Transactions: 6000})
	var growing []string
	for _, m := range truth.Mixers {
		if len(m.Payouts) > len(growing) {
			growing = m.Payouts
		}
	}
	a.Scan(chain, "--to", "545")
	require.Less(t, len(harness.One[judged](a, "findings", "dismiss", "mixer", growing[0]).Txids), len(growing))
	a.Run("findings", "confirm", "mixer", growing[1]).Expect(t, 1, "part of "+growing[0])
	a.Scan(chain)

	open, joins := harness.Lines[judged](a, "findings", "--kind", "mixer", "--state", "open"), harness.Lines[judged](a, "findings", "--kind", "coinjoin")
	kept, mixing := open[0], len(joins)-1
	for _, f := range open {
		mixing += len(f.Txids)
	}
	a.OK("findings", "dismiss", "coinjoin", joins[0].ID)
	a.OK("findings", "confirm", "mixer-service", kept.ID+"-service")
	flags := []string{"--task", "mixing", "--max-rows", fmt.Sprint(2*mixing + 20), "--set", "depth=1"}
	rows, _ := learn(a, flags...)
	require.Equal(t, mixing, rows["mixing"], "without the dismissed CoinJoin, and all that the dismissed chain has paid")

	a.Scan(chain, "--rescan", "--set", "mixer.min_length=1000")
	gone := harness.One[judged](a, "findings", "--state", "confirmed")
	require.Nil(t, gone.Evidence)
	require.Equal(t, kept.Txids, gone.Txids)
	rows, _ = learn(a, flags...)
	require.Equal(t, len(joins)-1+len(kept.Txids), rows["mixing"], "what was confirmed is mixing with no rule to say so")
	a.OK("findings", "reopen", gone.Kind, gone.ID)
	require.Empty(t, harness.Lines[judged](a, "findings", "--state", "confirmed"))
}
