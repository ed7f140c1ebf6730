package labels

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/harness"
)

const (
	one = "1A1zP1eP5QGefi2DMPTfTL5SLmv7DivfNa"
	two = "12cbQLTFMXRnSzktFkuoG3eHoMeFtpTu3S"
)

type imported struct {
	Imported, Skipped, Duplicates, Added, Removed, Uncategorized, Conflicts int64

	Version  string `json:"labels_version"`
	Problems []struct {
		File string
		Line int
	}
}

// label is one in an answer, or a row of `labels list`.
type label struct {
	Address, Label, Source, Category, Via string
	Conflict                              bool
}

func file(t *testing.T, name string, lines ...string) string {
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(strings.Join(lines, "\n")), 0o600))
	return path
}

func importing(a *harness.Assay, args ...string) imported {
	a.TB.Helper()
	return harness.One[imported](a, append([]string{"labels", "import"}, args...)...)
}

func listing(a *harness.Assay, args ...string) []label {
	a.TB.Helper()
	return harness.Lines[label](a, append([]string{"labels", "list"}, args...)...)
}

func labelsOf(a *harness.Assay, command, subject string) []label {
	a.TB.Helper()
	return harness.One[struct{ Labels []label }](a, command, subject).Labels
}
