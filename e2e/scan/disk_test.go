package scan

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/craft"
	"github.com/assay-btc/assay/e2e/harness"
	"github.com/assay-btc/assay/internal/simulate"
)

func onSmallDisk(t *testing.T) (*harness.Assay, func(leave uint64) func()) {
	dir, fill := harness.SmallDisk(t)
	a := harness.New(t)
	a.Data = filepath.Join(dir, "data")
	return a, fill
}

func TestADiskTooSmall(t *testing.T) {
	t.Parallel()
	source, _ := harness.Simulate(t, simulate.Options{Seed: 51})
	a, fill := onSmallDisk(t)
	a.Scan(source, "--to", "200")
	free := fill(20 << 20)
	require.Empty(t, refused(a, []string{source, "-v"}, "not enough disk space", "need about").Tasks())
	free()

	want := a.Answer()
	free = fill(0)
	a.Run("scan", source).Expect(t, 1, "no space left", a.Data)
	free()
	require.Equal(t, want, a.Answer())

	a.Scan(source)
	require.Equal(t, harness.Fresh(t, source), a.Answer())
}

func TestADiskThatFills(t *testing.T) {
	t.Parallel()
	for name, leave := range map[string]uint64{"nearly": 20 << 20, "to the last byte": 0} {
		t.Run(name, func(t *testing.T) {
			a, fill := onSmallDisk(t)
			n := craft.NewNode(t, 50+slowBlocks)
			a.Scan(n.Dir, "--to", "50")
			before := a.Answer()
			scan := startSlowScan(a, n.Dir)
			free := fill(leave)
			scan.Wait().Expect(t, 1, "disk space")
			free()
			require.Equal(t, before, a.Answer())
			a.Run(slowScan(n.Dir)...).Expect(t, 0, "Resuming parse")
			require.Equal(t, harness.Fresh(t, n.Dir), a.Answer())
		})
	}
}

func TestALostShardIsAnErrorUntilARescan(t *testing.T) {
	t.Parallel()
	source, _ := harness.Simulate(t, simulate.Options{Seed: 52})
	a := harness.New(t)
	a.Scan(source, "--to", "700", "--range-size", "100KB")
	require.NoError(t, os.RemoveAll(filepath.Join(a.Data, "shards", "1")))
	a.Run("findings", "--json").Expect(t, 1, "shard 1")
	a.Run("scan", source).Expect(t, 1, "shard 1")
	a.Scan(source, "--rescan")
	require.Equal(t, harness.Fresh(t, source), a.Answer())
}
