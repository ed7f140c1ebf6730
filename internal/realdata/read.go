package realdata

import (
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"testing"
)

// Glob returns the files in the folder rel that match pattern, in order of
// name. The test fails if there are none.
func Glob(tb testing.TB, rel, pattern string) []string {
	tb.Helper()
	paths, err := filepath.Glob(filepath.Join(Path(tb, rel), pattern))
	if err != nil || len(paths) == 0 {
		tb.Fatalf("no %s in the test data's %s (%v)", pattern, rel, err)
	}
	return paths
}

// Read returns a file's bytes, unpacked if its name ends in .gz.
func Read(tb testing.TB, path string) []byte {
	tb.Helper()
	file, err := os.Open(path)
	if err != nil {
		tb.Fatal(err)
	}
	defer file.Close()
	var r io.Reader = file
	if filepath.Ext(path) == ".gz" {
		if r, err = gzip.NewReader(file); err != nil {
			tb.Fatalf("%s: %v", path, err)
		}
	}
	data, err := io.ReadAll(r)
	if err != nil {
		tb.Fatalf("%s: %v", path, err)
	}
	return data
}
