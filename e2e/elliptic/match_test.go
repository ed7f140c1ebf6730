package elliptic

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/btcsuite/btcd/chainhash/v2"
	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/harness"
	"github.com/assay-btc/assay/internal/simulate"
	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/elliptic"
	"github.com/assay-btc/assay/services/trainer/elliptic/elliptictest"
)

// anonymised is a simulated chain and its rows.
type anonymised struct {
	chain, dir string
	txids      map[uint64]chainhash.Hash
}

func anonymise(t *testing.T, seed uint64) anonymised {
	t.Helper()
	chain, _ := harness.Simulate(t, simulate.Options{Transactions: 20_000, Seed: seed})
	dir := t.TempDir()
	require.NoError(t, elliptictest.Write(chain, dir, seed))
	txids, err := elliptic.Matches(filepath.Join(dir, elliptictest.TruthFile))
	require.NoError(t, err)
	return anonymised{chain, dir, txids}
}

type found struct {
	ID   uint64
	Txid string
}

// match checks that no match is wrong.
func (d anonymised) match(t *testing.T, a *harness.Assay, flags ...string) []found {
	t.Helper()
	matches := harness.Lines[found](a, append([]string{"elliptic", "match", d.dir}, flags...)...)
	for _, m := range matches {
		require.Equal(t, d.txids[m.ID].String(), m.Txid, "id %d", m.ID)
	}
	t.Logf("matched %d of %d", len(matches), len(d.txids))
	return matches
}

func TestMatchesNearlyAllAndNoneWrong(t *testing.T) {
	t.Parallel()
	for seed := range uint64(3) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			d, a := anonymise(t, seed), harness.New(t)
			a.Scan(d.chain)
			matches := d.match(t, a)
			require.Greater(t, len(d.txids), 5000)
			require.GreaterOrEqual(t, float64(len(matches)), 0.99*float64(len(d.txids)))
			saved, err := elliptic.Matches(filepath.Join(d.dir, elliptic.MatchesFile))
			require.NoError(t, err)
			require.Len(t, saved, len(matches))
			require.Subset(t, d.txids, saved)
		})
	}
}

// The windows cut steps in two, and without undo files they lack many fees.
func TestWindowsAddUp(t *testing.T) {
	t.Parallel()
	d := anonymise(t, 4)
	undo, err := filepath.Glob(filepath.Join(d.chain, simulate.BlocksDir, "rev*.dat"))
	require.NoError(t, err)
	for _, file := range undo {
		require.NoError(t, os.Remove(file))
	}
	total := 0
	for _, window := range [][]string{{"--from", "200", "--to", "452"}, {"--from", "453"}} {
		a := harness.New(t)
		a.Scan(d.chain, window...)
		total += len(d.match(t, a))
	}
	saved, err := elliptic.Matches(filepath.Join(d.dir, elliptic.MatchesFile))
	require.NoError(t, err)
	require.Len(t, saved, total)
	require.Greater(t, float64(total), 0.8*float64(len(d.txids)))

	other := harness.New(t)
	chain, _ := harness.Simulate(t, simulate.Options{Transactions: 20_000, Seed: 5})
	other.Scan(chain)
	require.Empty(t, d.match(t, other), "rows of another chain")
}

func TestClassesBecomeLabelsThatAccuseNobody(t *testing.T) {
	t.Parallel()
	d, a := anonymise(t, 6), harness.New(t)
	a.Scan(d.chain)
	notes := filepath.Join(t.TempDir(), "notes.csv")
	require.NoError(t, os.WriteFile(notes, []byte("mine\n"), 0o600))
	require.NotZero(t, a.Run("elliptic", "match", d.dir, "--out", notes).Code)
	kept, err := os.ReadFile(notes)
	require.NoError(t, err)
	require.Equal(t, "mine\n", string(kept))

	set, err := elliptic.Load(t.Context(), d.dir)
	require.NoError(t, err)
	classOf, want := map[uint64]int32{}, map[int32][]string{}
	for row, id := range set.Keys {
		classOf[id] = set.Y[row]
	}
	for _, m := range d.match(t, a, "--import-labels") {
		want[classOf[m.ID]] = append(want[classOf[m.ID]], m.Txid)
	}
	listed := a.OK("labels", "list", "--source", "elliptic", "--csv").Stdout
	require.Equal(t, len(want[dataset.Illicit]), strings.Count(listed, "training_illicit"))
	require.Equal(t, len(want[dataset.Licit]), strings.Count(listed, "training_licit"))

	// Risk is worked out only once some address is listed.
	require.NoError(t, os.WriteFile(notes, []byte("bcrt1qw508d6qejxtdg4y5r3zarvary0c5xw7kygt080\n"), 0o600))
	a.OK("labels", "import", notes, "--category", "theft")
	tx := harness.One[struct {
		Inputs, Outputs []struct{ Address string }
		Labels          []struct{ Category, Origin string }
	}](a, "tx", want[dataset.Illicit][0])
	require.Equal(t, "training_illicit", tx.Labels[0].Category)
	require.Contains(t, tx.Labels[0].Origin, "Elliptic")
	for _, address := range []string{tx.Inputs[0].Address, tx.Outputs[0].Address} {
		require.Equal(t, new(0.0), harness.One[struct{ Risk *float64 }](a, "screen", address).Risk)
	}
}
