// Package harness runs the real assay binary as a user does, and decodes what
// it prints.
package harness

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/gofrs/flock"
	"github.com/stretchr/testify/require"
)

const (
	product = "github.com/assay-btc/assay"
	// productFiles prints the product's package folders and embedded files.
	productFiles = `{{if and .Module (eq .Module.Path "` + product + `")}}{{.Dir}}
{{range .EmbedFiles}}{{$.Dir}}/{{.}}
{{end}}{{end}}`
)

// Binary returns $ASSAY_TEST_BINARY, or else builds the product, once for all
// tests, as bin/e2e/assay.
func Binary(tb testing.TB) string {
	tb.Helper()
	path, err := binary()
	require.NoError(tb, err)
	return path
}

var binary = sync.OnceValues(func() (string, error) {
	module, err := goCommand("", "list", "-m", "-f", "{{.Dir}}", product+"/e2e")
	if err != nil {
		return "", err
	}
	if given := os.Getenv("ASSAY_TEST_BINARY"); given != "" {
		if !filepath.IsAbs(given) {
			return "", errors.New("ASSAY_TEST_BINARY must be an absolute path")
		}
		return given, dependOn(module, given)
	}
	root := filepath.Dir(module)
	files, err := goCommand(root, "list", "-deps", "-f", productFiles, "./cmd/assay")
	if err != nil {
		return "", err
	}
	if err := dependOn(module, append(strings.Split(files, "\n"), filepath.Join(root, "go.mod"))...); err != nil {
		return "", err
	}
	return build(root)
})

// build links only if the product has changed. The lock keeps test packages
// that run side by side from writing the file together.
func build(root string) (string, error) {
	dir := filepath.Join(root, "bin", "e2e")
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return "", err
	}
	lock := flock.New(filepath.Join(dir, "lock"))
	if err := lock.Lock(); err != nil {
		return "", err
	}
	suffix, err := goCommand(root, "env", "GOEXE")
	if err == nil {
		_, err = goCommand(root, "build", "-buildvcs=false", "-ldflags=-w", "-o", dir, "./cmd/assay")
	}
	return filepath.Join(dir, "assay"+suffix), errors.Join(err, lock.Unlock())
}

// dependOn voids the cached test results when one of these files or folders
// changes. go test watches what a test opens or stats, but only if the name
// starts with the module's folder: hence the uncleaned "module/../path".
func dependOn(module string, paths ...string) error {
	for _, path := range paths {
		if path == "" {
			continue
		}
		relative, err := filepath.Rel(module, path)
		if err != nil {
			return err
		}
		name := module + string(filepath.Separator) + relative
		info, err := os.Stat(name)
		if err == nil && info.IsDir() {
			_, err = os.ReadDir(name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func goCommand(dir string, args ...string) (string, error) {
	var stderr strings.Builder
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Env, cmd.Stderr = dir, append(os.Environ(), "CGO_ENABLED=0"), &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w\n%s", args[0], err, &stderr)
	}
	return strings.TrimSpace(string(out)), nil
}
