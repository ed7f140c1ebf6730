//go:build unix

package datadir

import (
	"io/fs"
	"syscall"
)

func sameUser(a, b fs.FileInfo) bool {
	return a.Sys().(*syscall.Stat_t).Uid == b.Sys().(*syscall.Stat_t).Uid
}
