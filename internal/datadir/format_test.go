package datadir

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/assay-btc/assay/internal/atomicfile"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantErr(t *testing.T, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Fatalf("got %v, want %v", got, want)
	}
}

func wantMode(t *testing.T, path string, want fs.FileMode) {
	t.Helper()
	info, err := os.Stat(path)
	check(t, err)
	if got := info.Mode().Perm(); got != want && runtime.GOOS != "windows" {
		t.Errorf("%s has mode %o, want %o", path, got, want)
	}
}

func folderWith(t *testing.T, name, text string) string {
	t.Helper()
	dir := t.TempDir()
	check(t, os.Chmod(dir, 0o755))
	check(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	return dir
}

func TestDefault(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("XDG applies to Linux")
	}
	t.Setenv("HOME", "/home/u")
	for xdg, want := range map[string]string{
		"/big": "/big/assay", "": "/home/u/.local/share/assay", "relative": "/home/u/.local/share/assay",
	} {
		t.Setenv("XDG_DATA_HOME", xdg)
		if got, err := Default(); got != want || err != nil {
			t.Errorf("XDG_DATA_HOME=%q: got %q, %v; want %q", xdg, got, err, want)
		}
	}
}

func TestPrepareFromManyCommandsAtOnce(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "a", "b")
	wantErr(t, Check(dir), ErrEmpty)
	_, err := TryOwn(dir)
	wantErr(t, err, ErrEmpty)
	_, err = os.Stat(dir)
	wantErr(t, err, fs.ErrNotExist)

	var commands sync.WaitGroup
	for range 8 {
		commands.Go(func() {
			if err := errors.Join(Prepare(dir), os.MkdirAll(filepath.Join(dir, "shards"), 0o700)); err != nil {
				t.Error(err)
			}
		})
	}
	commands.Wait()
	check(t, Check(dir))
	wantMode(t, dir, 0o700)
	if text, _ := os.ReadFile(filepath.Join(dir, "FORMAT")); string(text) != "1\n" {
		t.Errorf("FORMAT holds %q", text)
	}
}

func TestFoldersThatCountAsEmpty(t *testing.T) {
	for _, name := range []string{"lost+found", ".DS_Store", lockName, atomicfile.DraftPrefix + "123"} {
		dir := folderWith(t, name, "")
		wantErr(t, Check(dir), ErrEmpty)
		check(t, Prepare(dir))
		check(t, Check(dir))
		wantMode(t, dir, 0o700)
	}
}

func TestRefusedFoldersStayUntouched(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"wallet.dat", "", `holds "wallet.dat"`},
		{"FORMAT", "2\n", "newer Assay (format 2"},
		{"FORMAT", "", "no format number"},
		{"FORMAT", "0", "no format number"},
	} {
		dir := folderWith(t, c.name, c.text)
		_, ownErr := TryOwn(dir)
		for _, err := range []error{Check(dir), Prepare(dir), ownErr} {
			if err == nil || !strings.Contains(err.Error(), c.want) || !strings.Contains(err.Error(), dir) {
				t.Errorf("%s=%q: got %v, want the folder's name and %q", c.name, c.text, err, c.want)
			}
		}
		wantMode(t, dir, 0o755)
		if entries, _ := os.ReadDir(dir); len(entries) != 1 {
			t.Errorf("%s=%q: the folder now holds %v", c.name, c.text, entries)
		}
	}
}
