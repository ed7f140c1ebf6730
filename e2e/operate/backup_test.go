package operate

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/harness"
	"github.com/assay-btc/assay/e2e/oracle"
)

func backUp(a *harness.Assay, flags ...string) (dir string) {
	dir = filepath.Join(a.TB.TempDir(), "backup")
	a.OK(append([]string{"backup", dir}, flags...)...)
	return dir
}

func TestABackupRestoresAShardWithoutTheSource(t *testing.T) {
	t.Parallel()
	a, n := scanned(t)
	dir := backUp(a, "--shards")
	n.Grow(5, 40)
	a.Scan(n.Dir, "--range-size", "5KB")
	want, chain := a.Answer(), oracle.Read(t, n.Dir)

	lose(a, 1)
	a.Run("backup", dir, "--shards").Expect(t, 1, "shard 1", "replay")
	require.Regexp(t, `[1-9]\d* came from a backup, and [1-9]`, replay(a, "1").Notes[0], "the backup is older than the graph")

	a.OK("backup", dir, "--shards")
	require.NoError(t, os.RemoveAll(n.Dir))
	lose(a, 2)
	require.Contains(t, replay(a, "2").Notes[0], "and 0 had to be made again")
	sound(a, want)

	empty := harness.New(t)
	empty.OK("restore", dir)
	sound(empty, want)
	oracle.Compare(empty, chain, oracle.Window{})
}

func TestRestoreWithoutShards(t *testing.T) {
	t.Parallel()
	a, n := scanned(t)
	want, dir := a.Answer(), backUp(a)
	require.NoDirExists(t, filepath.Join(dir, "tables"))

	empty := harness.New(t)
	empty.OK("restore", dir)
	sound(empty, want)

	require.NoError(t, os.RemoveAll(n.Dir))
	require.NoError(t, os.RemoveAll(filepath.Join(a.Data, "catalog")))
	a.Run("backup", dir).Expect(t, 1, "would drop", "restore")
	a.OK("restore", dir)
	sound(a, want)
}

func TestRestoreKeepsTheStoresGraphUnlessAsked(t *testing.T) {
	t.Parallel()
	a, n := scanned(t)
	old, dir := a.Answer(), backUp(a, "--shards")
	a.Run("backup", dir).Expect(t, 1, "--shards")
	a.Run("backup", n.Dir).Expect(t, 1, "other files")
	a.Run("restore", n.Dir).Expect(t, 1, "backup.json")
	n.Grow(0, 9)
	a.Scan(n.Dir, "--rescan", "--shards", "4", "--range-size", "10KB")
	newer := a.Answer()

	a.Run("restore", dir).Expect(t, 0, "keeps its own graph")
	sound(a, newer)
	a.OK("restore", dir, "--replace")
	sound(a, old)
	require.Empty(t, files(t, shardDir(a, 3), ".vlog"), "the replaced graph is freed")
}

func TestADamagedBackup(t *testing.T) {
	t.Parallel()
	a, n := scanned(t)
	old, dir := a.Answer(), backUp(a, "--shards")
	whole := keep(t, dir)
	n.Grow(0, 9)
	a.Scan(n.Dir)
	newer := a.Answer()

	index := filepath.Join(dir, "backup.json")
	flip(t, index, strings.Index(files(t, dir, "backup.json")[index], `"generation"`)+15)
	harness.New(t).Run("restore", dir).Expect(t, 1, "backup.json is damaged")

	replace(t, dir, whole)
	table, size := largest(t, filepath.Join(dir, "tables"), "")
	flip(t, table, size/2)
	a.Run("restore", dir, "--replace").Expect(t, 1, "cannot use the backup", filepath.Base(table))
	sound(a, newer)

	empty := harness.New(t)
	empty.OK("restore", dir) // the blocks make up for it
	sound(empty, old)
	require.NoError(t, os.RemoveAll(n.Dir))
	for path := range files(t, dir, "blocks") {
		require.NoError(t, os.Truncate(path, 10))
	}
	harness.New(t).Run("restore", dir).Expect(t, 1, "needs blocks")

	a.OK("backup", dir, "--shards") // which mends it
	empty = harness.New(t)
	empty.OK("restore", dir)
	sound(empty, newer)
}

func TestABackupKeepsLabels(t *testing.T) {
	t.Parallel()
	label := func(a *harness.Assay, text string) (listed string) {
		file := filepath.Join(t.TempDir(), "case.txt")
		require.NoError(t, os.WriteFile(file, []byte("1A1zP1eP5QGefi2DMPTfTL5SLmv7DivfNa\n"), 0o600))
		a.OK("labels", "import", file, "--category", "theft", "--source", text)
		return a.OK("labels", "list", "--json").Stdout
	}
	a, other := harness.New(t), harness.New(t)
	saved, own := label(a, "ours"), label(other, "theirs")
	require.NotEqual(t, saved, own)
	dir := backUp(a)

	other.Run("restore", dir).Expect(t, 0, "--replace")
	require.Equal(t, own, other.OK("labels", "list", "--json").Stdout)
	other.OK("restore", dir, "--replace")
	require.Equal(t, saved, other.OK("labels", "list", "--json").Stdout)

	require.NoError(t, os.RemoveAll(filepath.Join(a.Data, "catalog")))
	a.Run("backup", dir).Expect(t, 1, "would drop")
	a.OK("restore", dir)
	require.Equal(t, saved, a.OK("labels", "list", "--json").Stdout)

	value, size := largest(t, filepath.Join(dir, "values"), "")
	flip(t, value, size/2)
	harness.New(t).Run("restore", dir).Expect(t, 1, "is damaged")
}
