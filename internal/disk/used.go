package disk

import (
	"io/fs"
	"path/filepath"
)

// Used is the disk space that the files under root take. It skips what it cannot read.
func Used(root string) (sum int64) {
	_ = filepath.WalkDir(root, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil {
			if info, err := entry.Info(); err == nil {
				sum += allocated(info)
			}
		}
		return nil
	})
	return sum
}
