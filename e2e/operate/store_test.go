package operate

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/craft"
	"github.com/assay-btc/assay/e2e/harness"
)

// scanned returns a store of three shards with about ten segments.
func scanned(t *testing.T) (*harness.Assay, *craft.Node) {
	a, n := harness.New(t), craft.NewNode(t, 150)
	a.Scan(n.Dir, "--shards", "3", "--range-size", "10KB")
	return a, n
}

func shardDir(a *harness.Assay, n int) string { return filepath.Join(a.Data, "shards", fmt.Sprint(n)) }

func lose(a *harness.Assay, shards ...int) {
	for _, n := range shards {
		require.NoError(a.TB, os.RemoveAll(shardDir(a, n)))
	}
}

// replace makes one folder a copy of another.
func replace(tb testing.TB, to, from string) {
	require.NoError(tb, os.RemoveAll(to))
	require.NoError(tb, os.CopyFS(to, os.DirFS(from)))
}

func keep(tb testing.TB, dir string) (copied string) {
	copied = filepath.Join(tb.TempDir(), "copy")
	replace(tb, copied, dir)
	return copied
}

// files reads those below a folder whose names end in a text.
func files(tb testing.TB, dir, ending string) map[string]string {
	found := map[string]string{}
	require.NoError(tb, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && strings.HasSuffix(path, ending) {
			data, err := os.ReadFile(path)
			found[path] = string(data)
			return err
		}
		return err
	}))
	return found
}

func largest(tb testing.TB, dir, ending string) (path string, size int) {
	for name, data := range files(tb, dir, ending) {
		if len(data) > size {
			path, size = name, len(data)
		}
	}
	require.NotEmpty(tb, path, "a file *%s", ending)
	return path, size
}

func flip(tb testing.TB, path string, at int) {
	data, err := os.ReadFile(path)
	require.NoError(tb, err)
	data[at] ^= 0x04
	require.NoError(tb, os.WriteFile(path, data, 0o600))
}

// everyBlock is a query that needs each shard.
func everyBlock(a *harness.Assay) []string {
	query, s := []string{"block", "--json"}, a.Status()
	for height := s.From; height <= s.Height; height++ {
		query = append(query, fmt.Sprint(height))
	}
	return query
}

// damaged checks that verify fails, and names these shards and no other.
func damaged(a *harness.Assay, shards ...int) {
	a.TB.Helper()
	r := a.Run("shards", "verify", "--json").Expect(a.TB, 1, "shards replay "+strings.Trim(fmt.Sprint(shards), "[]"))
	require.Equal(a.TB, len(shards), strings.Count(r.Stdout, `"damaged"`), r.Stdout)
}

// sound checks every page, and the answer.
func sound(a *harness.Assay, want harness.Answer) {
	a.TB.Helper()
	require.Contains(a.TB, a.OK("shards", "verify").Stdout, want.Digest)
	require.Equal(a.TB, want, a.Answer())
}

func replay(a *harness.Assay, args ...string) harness.Job {
	a.TB.Helper()
	return harness.One[harness.Job](a, append([]string{"shards", "replay"}, args...)...)
}
