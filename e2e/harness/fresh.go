package harness

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/internal/memo"
)

var fresh = memo.Cache[string, Answer]{Size: 64}

// Fresh is the Answer of one scan into a new store. A package's tests share
// that scan if their flags and their folders' files are the same.
func Fresh(tb testing.TB, source string, flags ...string) Answer {
	tb.Helper()
	scan := func() (Answer, error) {
		a := New(tb)
		a.Scan(source, flags...)
		return a.Answer(), nil
	}
	contents, err := hashFolder(source)
	if err != nil { // a node, a single file, or a folder that is changing
		answer, _ := scan()
		return answer
	}
	answer, err := fresh.Get(tb.Context(), fmt.Sprintf("%x %q", contents, flags), scan)
	require.NoError(tb, err)
	return answer
}

func hashFolder(dir string) ([]byte, error) {
	sum, folder := sha256.New(), os.DirFS(dir)
	err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(folder, name)
		fmt.Fprintf(sum, "%q %x\n", name, sha256.Sum256(data))
		return err
	})
	return sum.Sum(nil), err
}
