// Package disk tells how much room a file system has left.
package disk

import "fmt"

// Free returns the bytes that this user can still write on the file system that holds the
// folder at path, which must exist.
func Free(path string) (uint64, error) {
	n, err := free(path)
	if err != nil {
		return 0, fmt.Errorf("read the free space of %s: %w", path, err)
	}
	return n, nil
}
