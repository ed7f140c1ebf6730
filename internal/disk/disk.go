// Package disk tells how much room a file system has left.
package disk

import (
	"fmt"
	"slices"
	"strings"
)

// Free returns the bytes that this user can still write on the file system that holds the
// folder at path, which must exist.
func Free(path string) (uint64, error) {
	n, err := free(path)
	if err != nil {
		return 0, fmt.Errorf("read the free space of %s: %w", path, err)
	}
	return n, nil
}

// Full reports whether an error is a full disk or a used-up quota. It goes by
// the text, which is all that Badger and JetStream keep of some causes.
func Full(err error) bool {
	return err != nil && slices.ContainsFunc(full, func(cause error) bool { return strings.Contains(err.Error(), cause.Error()) })
}
