package exportdir

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestRepeatedLinesAreKeptOnce(t *testing.T) {
	t.Parallel()
	path := t.TempDir()
	d, err := Create(path)
	require.NoError(t, err)
	require.NoError(t, d.Append("a.csv", []byte("first\n"), "a", 1, false))
	want := []string{"first"}
	for i := range 900 {
		if require.NoError(t, d.Append("a.csv", fmt.Appendln(nil, i%300), "a", 1, true)); i < 300 {
			want = append(want, fmt.Sprint(i))
		}
	}
	require.NoError(t, d.keepDistinct("a.csv", "a", 500))
	require.NoError(t, d.Publish(nil))
	text, err := os.ReadFile(filepath.Join(path, "a.csv"))
	require.NoError(t, err)
	require.ElementsMatch(t, want, strings.Fields(string(text)))
	require.EqualValues(t, 301, d.Rows["a"])
	entries, err := os.ReadDir(path)
	require.NoError(t, err)
	require.Len(t, entries, 2)
}

func TestOthersFilesAreLeftAlone(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "out")
	d, err := Create(path)
	require.NoError(t, err)
	_, err = Create(path)
	require.ErrorContains(t, err, "running, or was killed")
	require.ErrorContains(t, d.Append("../a.csv", nil, "", 0, false), "outside the export")

	require.NoError(t, d.Append("a.csv", []byte("ours"), "", 0, false))
	require.NoError(t, os.WriteFile(filepath.Join(path, "a.csv"), []byte("theirs"), 0o600))
	require.ErrorContains(t, d.Publish(nil), "something else has written")
	require.NoError(t, d.Discard())
	text, err := os.ReadFile(filepath.Join(path, "a.csv"))
	require.NoError(t, err)
	require.Equal(t, "theirs", string(text))
	require.NoFileExists(t, filepath.Join(path, Record))
	_, err = Create(path)
	require.ErrorContains(t, err, "is not empty")
}
