package operate

import (
	"archive/tar"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/harness"
	"github.com/assay-btc/assay/e2e/oracle"
)

// Each file in testdata is what a release wrote, and stays as it is for ever:
//
//	data/  backup/   a data folder, and its backup with shards
//	blocks/          its crafted chain, with one more block, which pays the watched address
//	answers.json     what that release printed, by command
func TestWhatAReleaseStoredOpensWhole(t *testing.T) {
	t.Parallel()
	releases, err := filepath.Glob("testdata/*.tar.zst")
	require.NoError(t, err)
	require.NotEmpty(t, releases)
	for _, release := range releases {
		t.Run(filepath.Base(release)+" data", func(t *testing.T) {
			t.Parallel()
			a, dir := harness.New(t), unpack(t, release)
			a.Data = filepath.Join(dir, "data")
			require.Len(t, harness.Lines[harness.Job](a, "jobs", "list"), 5)
			goesOn(a, dir)
		})
		t.Run(filepath.Base(release)+" backup", func(t *testing.T) {
			t.Parallel()
			a, dir := harness.New(t), unpack(t, release)
			a.OK("restore", filepath.Join(dir, "backup"))
			goesOn(a, dir)
		})
	}
}

func unpack(t *testing.T, name string) (dir string) {
	packed, err := os.ReadFile(name)
	require.NoError(t, err)
	plain, err := zstd.DecodeTo(nil, packed)
	require.NoError(t, err)
	dir, entries := t.TempDir(), tar.NewReader(bytes.NewReader(plain))
	for {
		entry, err := entries.Next()
		if errors.Is(err, io.EOF) {
			return dir
		}
		require.NoError(t, err)
		data, err := io.ReadAll(entries)
		require.NoError(t, err)
		if path := filepath.Join(dir, entry.Name); entry.FileInfo().IsDir() {
			require.NoError(t, os.MkdirAll(path, 0o700))
		} else {
			require.NoError(t, os.WriteFile(path, data, 0o600))
		}
	}
}

// goesOn checks every page and each of the release's answers, and then adds the last block.
func goesOn(a *harness.Assay, dir string) {
	text, err := os.ReadFile(filepath.Join(dir, "answers.json"))
	require.NoError(a.TB, err)
	var answers map[string][]any
	require.NoError(a.TB, json.Unmarshal(text, &answers))
	require.Contains(a.TB, a.OK("shards", "verify").Stdout, answers["status"][0].(map[string]any)["digest"])
	for command, want := range answers {
		covers(a.TB, want, harness.Lines[any](a, strings.Fields(command)...), command)
	}

	blocks := filepath.Join(dir, "blocks")
	a.Run("scan", blocks).Expect(a.TB, 0, "Added 1 block in")
	height := a.Status().Height
	alerts := harness.Lines[struct{ Height int64 }](a, "alerts")
	require.Len(a.TB, alerts, len(answers["alerts"])+1, "no earlier alert is raised again")
	require.Equal(a.TB, height, alerts[len(alerts)-1].Height)
	require.Contains(a.TB, a.OK("shards", "verify").Stdout, harness.New(a.TB).Scan(blocks).Digest)
	oracle.Compare(a, oracle.Read(a.TB, blocks), oracle.Window{})
}

// covers compares JSON values. A later release may add fields, and another processor may round a score otherwise.
func covers(tb testing.TB, want, got any, at string) {
	require.IsType(tb, want, got, at)
	switch want := want.(type) {
	case map[string]any:
		for field, value := range want {
			require.Contains(tb, got, field, at)
			covers(tb, value, got.(map[string]any)[field], at+"."+field)
		}
	case []any:
		require.Len(tb, got, len(want), at)
		for i, value := range want {
			covers(tb, value, got.([]any)[i], fmt.Sprintf("%s[%d]", at, i))
		}
	case float64:
		require.InDelta(tb, want, got, 1e-6, at)
	default:
		require.Equal(tb, want, got, at)
	}
}
