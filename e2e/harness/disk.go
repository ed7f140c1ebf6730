package harness

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/internal/disk"
)

// SmallDisk mounts a file system of 128 MiB, or skips the test. It returns a
// function that fills it up to some free bytes and returns one that undoes that.
func SmallDisk(t *testing.T) (dir string, fill func(leave uint64) func()) {
	dir = t.TempDir()
	if out, err := exec.Command("mount", "-t", "tmpfs", "-o", "size=128m", "tmpfs", dir).CombinedOutput(); err != nil {
		t.Skipf("this test needs to mount a tmpfs: %v: %s", err, out)
	}
	t.Cleanup(func() { require.NoError(t, exec.Command("umount", dir).Run()) })
	return dir, func(leave uint64) func() {
		ballast, err := os.Create(filepath.Join(dir, "ballast"))
		require.NoError(t, err)
		defer ballast.Close()
		for chunk := make([]byte, 1<<20); err == nil; {
			free, freeErr := disk.Free(dir)
			if require.NoError(t, freeErr); free <= leave {
				break
			}
			if _, err = ballast.Write(chunk); err != nil {
				require.ErrorIs(t, err, syscall.ENOSPC)
			}
		}
		return func() { require.NoError(t, os.Remove(ballast.Name())) }
	}
}
