//go:build unix

package datadir

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/assay-btc/assay/internal/atomicfile"
)

func sameUser(a, b fs.FileInfo) bool {
	return a.Sys().(*syscall.Stat_t).Uid == b.Sys().(*syscall.Stat_t).Uid
}

// refuseRoot keeps root out of another user's store. Even a look-up writes files
// there, which that user could not open afterwards.
func refuseRoot(dir string) error {
	format, err := os.Stat(filepath.Join(dir, formatName))
	if err == nil && os.Geteuid() == 0 {
		if user := format.Sys().(*syscall.Stat_t).Uid; user != 0 && !makesLike(dir, format) {
			return fmt.Errorf("%s belongs to user %d, whom root's files would lock out: run Assay as that user, or name another folder with --data", dir, user)
		}
	}
	return nil
}

// makesLike reports whether a new file in dir has the owner of another. On some
// mounts, even root's do.
func makesLike(dir string, other fs.FileInfo) bool {
	probe, err := os.CreateTemp(dir, atomicfile.DraftPrefix)
	if err != nil {
		return false
	}
	defer os.Remove(probe.Name())
	defer probe.Close()
	info, err := probe.Stat()
	return err == nil && sameUser(info, other)
}
