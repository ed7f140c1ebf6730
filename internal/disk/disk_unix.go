//go:build unix

package disk

import (
	"io/fs"
	"syscall"

	"golang.org/x/sys/unix"
)

var full = []error{unix.ENOSPC, unix.EDQUOT}

func free(path string) (uint64, error) {
	var fs unix.Statfs_t
	if err := unix.Statfs(path, &fs); err != nil {
		return 0, err
	}
	return uint64(max(fs.Bavail, 0)) * uint64(fs.Bsize), nil //nolint:unconvert // The types differ between systems.
}

// allocated leaves out the holes of a sparse file.
func allocated(info fs.FileInfo) int64 { return info.Sys().(*syscall.Stat_t).Blocks * 512 }
