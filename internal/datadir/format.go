package datadir

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/assay-btc/assay/internal/atomicfile"
)

// Format is the number of the folder layout that this build writes, and the highest it reads.
const Format = 1

// ErrEmpty means that the folder is missing or holds no store yet.
var ErrEmpty = errors.New("no Assay store")

// Prepare makes dir a data folder that only this user can enter, unless it is one already.
// A folder that Check refuses is left as it was. Several processes may call it at once.
func Prepare(dir string) error {
	err := Check(dir)
	empty := errors.Is(err, ErrEmpty)
	if err != nil && !empty {
		return err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return fmt.Errorf("create the data folder: %w", err)
	}
	if err := os.Chmod(dir, 0o700); err != nil {
		return fmt.Errorf("make the data folder private (it must belong to you): %w", err)
	}
	if !empty {
		return nil
	}
	if err := writeDurable(dir, formatName, fmt.Appendln(nil, Format)); err != nil {
		return fmt.Errorf("create the data folder: %w", err)
	}
	return nil
}

// Check returns nil if dir holds a store that this build can open, and ErrEmpty if Prepare
// could make one there. It refuses a newer format and another program's folder, and changes nothing.
func Check(dir string) error {
	if dir == "" {
		return errors.New("the data folder's name is empty")
	}
	// List before reading FORMAT: it is written first, so a file that a concurrent command
	// has just added is never taken for a stranger's.
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("read the data folder: %w", err)
	}
	text, err := os.ReadFile(filepath.Join(dir, formatName))
	if err == nil {
		return checkFormat(dir, string(text))
	}
	if !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("read the data folder: %w", err)
	}
	for _, entry := range entries {
		if !mayPrecedeStore(entry.Name()) {
			return fmt.Errorf("%s is not an Assay data folder and is not empty (it holds %q): choose a new or empty folder",
				dir, entry.Name())
		}
	}
	return fmt.Errorf("%w in %s", ErrEmpty, dir)
}

func checkFormat(dir, text string) error {
	format, err := strconv.Atoi(strings.TrimSpace(text))
	if err != nil || format < 1 {
		return fmt.Errorf("%s is damaged or is not an Assay data folder: its %s file holds no format number", dir, formatName)
	}
	if format > Format {
		return fmt.Errorf("%s was written by a newer Assay (format %d; this one reads up to %d): upgrade Assay to open it",
			dir, format, Format)
	}
	return nil
}

// mayPrecedeStore reports whether a folder with this file in it still counts as empty.
func mayPrecedeStore(name string) bool {
	switch name {
	case "lost+found", ".DS_Store", lockName:
		return true
	}
	return strings.HasPrefix(name, atomicfile.DraftPrefix)
}

func writeDurable(dir, name string, data []byte) error {
	if err := atomicfile.Write(filepath.Join(dir, name), data, true); err != nil {
		return err
	}
	return atomicfile.SyncFolder(dir)
}
