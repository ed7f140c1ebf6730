package simulate

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// folder is an output folder, and the entries in it that this run made.
type folder struct {
	dir  string
	made []string
}

// claim takes an empty or absent folder. Of two runs at once, only one can make
// the blocks folder.
func claim(dir string) (*folder, error) {
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	if len(entries) > 0 {
		return nil, fmt.Errorf("%s already holds %q: give an empty or new folder", dir, entries[0].Name())
	}
	blocks := filepath.Join(dir, BlocksDir)
	if err := os.Mkdir(blocks, 0o750); err != nil {
		return nil, err
	}
	return &folder{dir: dir, made: []string{blocks}}, nil
}

// write makes a new file, never replacing one.
func (f *folder) write(name string, fill func(io.Writer) error) error {
	path := filepath.Join(f.dir, name)
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	f.made = append(f.made, path)
	w := bufio.NewWriterSize(file, 1<<16)
	if err = fill(w); err == nil {
		err = w.Flush()
	}
	return errors.Join(err, file.Close())
}

// discard removes what this run made.
func (f *folder) discard() (err error) {
	for _, path := range f.made {
		err = errors.Join(err, os.RemoveAll(path))
	}
	return err
}
