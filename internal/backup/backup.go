// Package backup writes and reads a backup, which is a folder:
//
//	backup.json              the index, written last
//	values/SHA256            each value of a bucket that holds users' data
//	tables/GENERATION/…      with shards: each table, under its name
//
// Every file but the index is named after what it holds. A backup into a folder
// that has one so copies only what is new, and leaves the old one whole until
// the index is replaced.
package backup

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/assay-btc/assay/internal/atomicfile"
)

// Format numbers the layout of the folder.
const Format = 1

const (
	indexFile = "backup.json"
	// markFile claims a folder before anything else is written to it.
	markFile = "ASSAY-BACKUP"
)

// ErrUnusable is a folder that cannot be used as asked. Trying again cannot help.
var ErrUnusable = errors.New("cannot use the backup")

// Folder is the path of a backup.
type Folder string

func (f Folder) unusable(err error) error { return fmt.Errorf("%w in %s: %w", ErrUnusable, f, err) }

// Claim makes the folder, and refuses one that holds anything but a backup.
func (f Folder) Claim() error {
	if _, err := os.Stat(filepath.Join(string(f), markFile)); err == nil {
		return nil
	}
	if entries, _ := os.ReadDir(string(f)); len(entries) > 0 {
		return f.unusable(errors.New("the folder holds other files; name an empty or new one"))
	}
	if err := cmp.Or(os.MkdirAll(string(f), 0o700), os.WriteFile(filepath.Join(string(f), markFile), nil, 0o600)); err != nil {
		return f.unusable(err)
	}
	return nil
}

// write makes a file appear whole or not at all.
func (f Folder) write(name string, data []byte) error {
	path := filepath.Join(string(f), name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return f.unusable(err)
	}
	if err := atomicfile.Write(path, data, true); err != nil {
		return f.unusable(err)
	}
	_ = atomicfile.SyncFolder(filepath.Dir(path)) // some network file systems cannot
	return nil
}

// Finish writes the index, and then removes the files that it does not name.
func (f Folder) Finish(index *Index) error {
	if err := f.writeIndex(index); err != nil {
		return err
	}
	used := map[string]bool{}
	for _, keys := range index.Buckets {
		for _, hash := range keys {
			used[valueFile(hash)] = true
		}
	}
	if index.Shards {
		for _, name := range index.Graph.Tables(-1) {
			used[tableFile(name)] = true
		}
	}
	var unused []string
	for _, top := range []string{"values", "tables"} {
		_ = fs.WalkDir(os.DirFS(string(f)), top, func(name string, _ fs.DirEntry, _ error) error {
			if !used[name] {
				unused = append(unused, name)
			}
			return nil
		})
	}
	for _, name := range slices.Backward(unused) {
		_ = os.Remove(filepath.Join(string(f), name)) // a folder that is in use is not empty, and stays
	}
	return nil
}
