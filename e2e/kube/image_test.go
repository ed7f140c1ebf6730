package kube

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTheBuildContextHasAllOfTheBinary(t *testing.T) {
	t.Parallel()
	const product = "github.com/assay-btc/assay/"
	ignore, err := os.ReadFile(inRepository(t, ".dockerignore"))
	require.NoError(t, err)
	inRepository(t, "cmd")
	inRepository(t, "internal")
	inRepository(t, "services")
	files := run(t, "go", "list", "-deps", "-f", "{{range .GoFiles}}{{$.ImportPath}}/{{.}}\n{{end}}{{range .EmbedFiles}}{{$.ImportPath}}/{{.}}\n{{end}}", product+"cmd/assay")
	require.Contains(t, string(files), product+"cmd/assay/main.go")
	for file := range strings.Lines(string(files)) {
		if path, ours := strings.CutPrefix(strings.TrimSpace(file), product); ours {
			top, _, _ := strings.Cut(path, "/")
			require.Contains(t, string(ignore), "\n!"+top+"\n", path)
			require.NotContains(t, filepath.Dir(path), "testdata")
		}
	}
}
