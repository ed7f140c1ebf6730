package scan

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/harness"
	"github.com/assay-btc/assay/e2e/oracle"
	"github.com/assay-btc/assay/internal/simulate"
)

func TestOneScanMatchesTheOracle(t *testing.T) {
	t.Parallel()
	source, truth := harness.Simulate(t, simulate.Options{Seed: 11, FileSize: 500_000})
	a := harness.New(t)
	s, want := a.Scan(source, "--range-size", "200KB"), truth.Totals
	require.Equal(t, []any{want.Tip, want.Blocks, want.Transactions, want.Inputs, want.Outputs, want.Addresses, want.Fees},
		[]any{s.Tip, s.Blocks, s.Transactions, s.Inputs, s.Outputs, s.Addresses, s.Fees})
	oracle.Compare(a, oracle.Read(t, source), oracle.Window{})
}

// scanTo scans up to each height in turn, and counts the compactions.
func scanTo(a *harness.Assay, source string, heights []int, flags ...string) (compactions int) {
	a.TB.Helper()
	layers := 0
	for _, height := range heights {
		s := a.Scan(source, append([]string{"--to", strconv.Itoa(height)}, flags...)...)
		require.EqualValues(a.TB, height, s.Height)
		if s.Layers <= layers {
			compactions++
		}
		layers = s.Layers
	}
	return compactions
}

func TestManyScansMatchTheOracle(t *testing.T) {
	t.Parallel()
	source, _ := harness.Simulate(t, simulate.Options{Seed: 12, FileSize: 200_000})
	random, heights := rand.New(rand.NewPCG(12, 0)), []int{0}
	for height := 110; height < 780; height += 40 + random.IntN(40) {
		heights = append(heights, height)
	}
	for height := 790; height <= 799; height++ {
		heights = append(heights, height)
	}
	a := harness.New(t)
	require.GreaterOrEqual(t, scanTo(a, source, heights, "--range-size", "50KB"), 3)
	require.Greater(t, a.Status().Layers, 1)
	oracle.Compare(a, oracle.Read(t, source), oracle.Window{})
	require.Equal(t, harness.Fresh(t, source), a.Answer())
}

func TestWindowsMatchTheOracle(t *testing.T) {
	t.Parallel()
	for name, undo := range map[string]bool{"with undo files": true, "without them": false} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			source, _ := harness.Simulate(t, simulate.Options{Seed: 13})
			if !undo {
				require.NoError(t, os.Remove(filepath.Join(source, "blocks", "rev00000.dat")))
			}
			a := harness.New(t)
			require.Positive(t, scanTo(a, source, []int{530, 580, 630, 690, 750}, "--from", "500", "--range-size", "50KB"))
			s := a.Status()
			require.Positive(t, s.EarlierInputs)
			require.Equal(t, undo, s.UnresolvedInputs == 0)
			oracle.Compare(a, oracle.Read(t, source)[:751], oracle.Window{From: 500, Undo: undo})
			require.Equal(t, harness.Fresh(t, source, "--from", "500", "--to", "750"), a.Answer())

			a.Scan(source, "--from", "0")
			require.Equal(t, harness.Fresh(t, source), a.Answer(), "after the window has grown downward")
		})
	}
}
