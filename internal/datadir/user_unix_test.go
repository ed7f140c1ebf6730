//go:build unix

package datadir

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestRootStaysOutOfAnotherUsersStore(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root can enter another user's folder")
	}
	dir := t.TempDir()
	require.NoError(t, Prepare(dir))
	require.NoError(t, os.Chown(filepath.Join(dir, formatName), 4321, -1))
	_, err := TryOwn(dir)
	require.ErrorContains(t, err, "belongs to user 4321")
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	require.Len(t, entries, 1, "root leaves no file there")
}
