package datadir

import (
	"errors"
	"fmt"
	"io/fs"
	"syscall"
)

// ExplainReadOnly says what to do about a refused write to dir, and returns any other error as it is.
func ExplainReadOnly(dir string, err error) error {
	if !errors.Is(err, fs.ErrPermission) && !errors.Is(err, syscall.EROFS) {
		return err
	}
	return fmt.Errorf("cannot write to the data folder %s, and even a look-up has to (%w): "+
		"make it yours and writable, or copy it and name the copy with --data", dir, err)
}
