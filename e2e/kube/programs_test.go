package kube

import (
	"bytes"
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
)

// try runs a program, and puts its stderr into the error.
func try(cmd *exec.Cmd, stdin []byte) ([]byte, error) {
	var stderr strings.Builder
	cmd.Stdin, cmd.Stderr = bytes.NewReader(stdin), &stderr
	out, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%s: %w\n%s", filepath.Base(cmd.Path), err, &stderr)
	}
	return out, err
}

func run(t *testing.T, program string, args ...string) []byte {
	t.Helper()
	out, err := try(exec.Command(backends.Program(t, program), args...), nil)
	require.NoError(t, err, "%s", out)
	return out
}

// inRepository names a file or folder, and voids the cached test results when
// anything in it changes: go test watches what is opened through the module's folder.
func inRepository(t *testing.T, path string) string {
	t.Helper()
	here, err := os.Getwd()
	require.NoError(t, err)
	root := filepath.Dir(here) + "/.."
	require.NoError(t, fs.WalkDir(os.DirFS(root), path, func(name string, _ fs.DirEntry, err error) error {
		if err == nil {
			_, err = os.Stat(root + "/" + name)
		}
		return err
	}))
	return filepath.Join(root, path)
}

// module is a Go module whose files the tests read. It is not in go.mod, where
// its requirements would raise the product's.
type module struct{ name, sum string }

var (
	keda     = module{"github.com/kedacore/keda/v2@v2.20.2", "h1:SR60v8uIcelbveS8n/1jcl8tLdBBIbHMxmdOHw8tKqA="}
	operator = module{"github.com/prometheus-operator/prometheus-operator@v0.92.1", "h1:rHWuFo6SVya4FBSCNg2DCzyc4xAv54zk3eDTzp5mQZc="}
)

func (m module) file(t *testing.T, path string) string {
	t.Helper()
	download := exec.Command("go", "mod", "download", "-json", m.name)
	download.Dir = t.TempDir()
	out, err := try(download, nil)
	require.NoError(t, err, "%s", out)
	var got struct{ Dir, Sum string }
	require.NoError(t, json.Unmarshal(out, &got))
	require.Equal(t, m.sum, got.Sum, m.name)
	return filepath.Join(got.Dir, path)
}
