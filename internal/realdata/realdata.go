// Package realdata finds the real blocks, vectors and labels that tests read
// in place. Their licences keep them out of the repository. Only tests import
// this package.
package realdata

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// Path returns the path of rel under $ASSAY_TEST_DATA, or else under
// ../shared/data beside the repository. When it is absent the test is skipped,
// or fails if $CI is set.
func Path(tb testing.TB, rel string) string {
	tb.Helper()
	root := os.Getenv("ASSAY_TEST_DATA")
	if root == "" {
		repository, err := repositoryDir()
		if err != nil {
			tb.Fatalf("find the repository: %v", err)
		}
		root = filepath.Join(repository, "..", "shared", "data")
	}
	path := filepath.Join(root, filepath.FromSlash(rel))
	if _, err := os.Stat(path); err != nil {
		stop := tb.Skipf
		if os.Getenv("CI") != "" {
			stop = tb.Fatalf
		}
		stop("real test data is absent (set ASSAY_TEST_DATA to its folder): %v", err)
	}
	return path
}

// Btcd returns the path of a file in the btcd module's blockchain/testdata.
func Btcd(tb testing.TB, name string) string {
	tb.Helper()
	module, err := btcdDir()
	if err != nil {
		tb.Fatalf("find the btcd module: %v", err)
	}
	path := filepath.Join(module, "blockchain", "testdata", name)
	if _, err := os.Stat(path); err != nil {
		tb.Fatalf("btcd's test data is absent (run go mod download): %v", err)
	}
	return path
}

var (
	repositoryDir = moduleDir("github.com/assay-btc/assay")
	btcdDir       = moduleDir("github.com/btcsuite/btcd")
)

// packageDir is where go test starts a test. It is read before any test can
// change directory.
var packageDir, _ = os.Getwd()

func moduleDir(module string) func() (string, error) {
	return sync.OnceValues(func() (string, error) {
		cmd := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", module)
		cmd.Dir, cmd.Stderr = packageDir, os.Stderr
		out, err := cmd.Output()
		return strings.TrimSpace(string(out)), err
	})
}
