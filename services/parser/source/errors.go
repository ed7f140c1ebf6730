package source

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"syscall"
)

// ErrBadInput is wrapped by every fault that a retry cannot mend.
var ErrBadInput = errors.New("bad input")

type badInput struct{ error }

func (e badInput) Unwrap() []error { return []error{e.error, ErrBadInput} }

func bad(format string, args ...any) error {
	return badInput{fmt.Errorf(format, args...)}
}

// transient reports whether reading a file failed for a reason that may pass, such as an I/O error.
func transient(err error) bool {
	var pathErr *fs.PathError
	if !errors.As(err, &pathErr) {
		return false
	}
	for _, lasting := range []error{fs.ErrNotExist, fs.ErrPermission, syscall.ENOTDIR, syscall.EISDIR, syscall.ELOOP, syscall.ENAMETOOLONG, syscall.EINVAL} {
		if errors.Is(err, lasting) {
			return false
		}
	}
	return true
}

// classify marks an error from reading files as bad input, unless it may pass.
func classify(err error) error {
	if err == nil || transient(err) {
		return err
	}
	return badInput{err}
}

// some lists the first few items, so that a warning stays short.
func some(items []string) string {
	const shown = 3
	if len(items) <= shown {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:shown], ", "), len(items)-shown)
}

func span(low, high int64) string {
	if low == high {
		return fmt.Sprint(low)
	}
	return fmt.Sprintf("%d-%d", low, high)
}
