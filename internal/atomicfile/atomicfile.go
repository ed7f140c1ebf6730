// Package atomicfile replaces files so that a reader sees all of one or none.
package atomicfile

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
)

// DraftPrefix starts the name of a file that is not yet renamed into place.
const DraftPrefix = ".assay-draft-"

// Write replaces a file by one of mode 0600. With sync, a power cut cannot tear it either.
func Write(path string, data []byte, sync bool) error {
	draft, err := os.CreateTemp(filepath.Dir(path), DraftPrefix)
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(data)
	if err == nil && sync {
		err = draft.Sync()
	}
	if err := errors.Join(err, draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}

// SyncFolder makes the names in a folder outlast a power cut.
func SyncFolder(dir string) error {
	if runtime.GOOS == "windows" {
		return nil // It cannot sync a folder.
	}
	folder, err := os.Open(dir)
	if err != nil {
		return err
	}
	defer folder.Close()
	return folder.Sync()
}
