package datadir

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
)

// draftPrefix starts the name of a file that is not yet renamed into place.
const draftPrefix = ".assay-draft-"

// writeAtomic replaces dir/name with a 0600 file. Readers see all of data or none of it.
func writeAtomic(dir, name string, data []byte, sync bool) error {
	draft, err := os.CreateTemp(dir, draftPrefix)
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
	return os.Rename(draft.Name(), filepath.Join(dir, name))
}

// writeDurable is writeAtomic for a file that must also survive a power cut.
func writeDurable(dir, name string, data []byte) error {
	if err := writeAtomic(dir, name, data, true); err != nil {
		return err
	}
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
