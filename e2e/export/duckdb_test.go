package export

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/backends"
	"github.com/assay-btc/assay/e2e/harness"
)

var tables = []string{"blocks", "transactions", "inputs", "outputs", "addresses", "entities", "findings"}

// record is export.json.
type record struct {
	FormatNumber         int `json:"format_number"`
	Network, Tip, Digest string
	From, To, Height     int64
	LabelsVersion        *string `json:"labels_version"`
	Rows                 map[string]int64
}

func export(t *testing.T, a *harness.Assay, args ...string) (dir string, r record) {
	t.Helper()
	dir = filepath.Join(t.TempDir(), "out")
	printed := harness.One[record](a.In(t), append([]string{"export", "--out", dir}, args...)...)
	require.NoError(t, json.Unmarshal([]byte(files(t, dir)["export.json"]), &r))
	require.Equal(t, printed, r)
	return dir, r
}

// files reads all that is in a folder.
func files(t *testing.T, dir string) map[string]string {
	t.Helper()
	all := map[string]string{}
	require.NoError(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var text []byte
			text, err = os.ReadFile(filepath.Join(dir, name))
			all[name] = string(text)
		}
		return err
	}))
	return all
}

// query gives the rows of the last statement, with a view for each table of a Parquet export in dir, if any.
func query[T any](t *testing.T, dir, sql string) (rows []T) {
	t.Helper()
	for _, name := range tables {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			sql = fmt.Sprintf("CREATE VIEW %s AS FROM '%[1]s/*.parquet';\n%s", name, sql)
		}
	}
	var stderr strings.Builder
	cmd := exec.Command(backends.Program(t, "duckdb"), "-init", os.DevNull, "-jsonlines", "-c", "SET autoinstall_known_extensions = false; SET threads = 1;"+sql)
	cmd.Dir, cmd.Stderr = dir, &stderr
	out, err := cmd.Output()
	require.NoError(t, err, stderr.String())
	for line := range strings.Lines(strings.TrimSpace(string(out))) {
		var row T
		require.NoError(t, json.Unmarshal([]byte(line), &row), line)
		rows = append(rows, row)
	}
	return rows
}

// none requires that no query has a row.
func none(t *testing.T, dir string, queries ...string) {
	t.Helper()
	var counts []string
	for i, sql := range queries {
		counts = append(counts, fmt.Sprintf("SELECT %d AS query, count(*) AS n FROM (%s)", i, sql))
	}
	rows := query[struct{ Query, N int }](t, dir, strings.Join(counts, " UNION ALL "))
	require.Len(t, rows, len(queries))
	for _, row := range rows {
		require.Zero(t, row.N, queries[row.Query])
	}
}

// differing is the rows that two relations do not share.
func differing(a, b string) string {
	return fmt.Sprintf("((%s) EXCEPT ALL (%s)) UNION ALL ((%[2]s) EXCEPT ALL (%[1]s))", a, b)
}
