package blkfile

import (
	"os"

	"golang.org/x/sys/unix"
)

// readOnce reads what it can without leaving in the page cache what was not
// there. A scan reads each block once, and would otherwise push its own shuffle
// files out to disk. A kernel or file system that cannot do so reads nothing.
func readOnce(file *os.File, buf []byte, offset int64) int {
	n, _ := unix.Preadv2(int(file.Fd()), [][]byte{buf}, offset, unix.RWF_DONTCACHE)
	return max(n, 0)
}
