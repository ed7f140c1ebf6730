package source

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/btcsuite/btcd/chaincfg/v2"

	"github.com/assay-btc/assay/services/parser/source/bare"
	"github.com/assay-btc/assay/services/parser/source/blkfile"
)

// folder is the files of a source, in the order in which they were written.
type folder struct {
	dir    string
	files  []FileMark
	framed bool // they are blk files, not one block each
	single bool // the user named one file
}

func (f *folder) path(file int) string { return filepath.Join(f.dir, f.files[file].Name) }

// String returns the path that messages about the whole source name.
func (f *folder) String() string {
	if f.single {
		return f.path(0)
	}
	return f.dir
}

// findFolder finds the blocks at a path. The hint, which may be nil, picks among a data folder's networks.
func findFolder(path string, hint *chaincfg.Params) (*folder, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, classify(err)
	}
	if info.Mode().IsRegular() {
		f := &folder{dir: filepath.Dir(path), files: []FileMark{markOf(info)}, single: true}
		f.framed = holdsRecords(path, hint)
		return f, nil
	}
	if !info.IsDir() {
		return nil, bad("%s is neither a file nor a folder", path)
	}
	if dir, err := blocksDir(path, hint); err != nil {
		return nil, err
	} else if dir != "" {
		path = dir
	}
	return listFolder(path, hint)
}

func listFolder(dir string, hint *chaincfg.Params) (*folder, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, classify(err)
	}
	f := &folder{dir: dir}
	if first := slices.IndexFunc(entries, isBlk); first >= 0 {
		f.framed = holdsRecords(filepath.Join(dir, entries[first].Name()), hint)
	}
	for _, entry := range entries {
		if f.framed && !isBlk(entry) {
			continue
		}
		info, err := os.Stat(filepath.Join(dir, entry.Name()))
		if err != nil && (f.framed || bare.NamedLikeBlock(entry.Name())) {
			return nil, classify(err)
		}
		if err == nil && info.Mode().IsRegular() {
			f.files = append(f.files, markOf(info))
		}
	}
	if f.framed { // by length first, so that blk10.dat follows blk9.dat
		slices.SortStableFunc(f.files, func(a, b FileMark) int { return cmp.Compare(len(a.Name), len(b.Name)) })
	}
	return f, nil
}

func isBlk(entry os.DirEntry) bool { return !entry.IsDir() && blkfile.Named(entry.Name()) }

func markOf(info os.FileInfo) FileMark {
	return FileMark{Name: info.Name(), Size: info.Size(), ModTime: info.ModTime().UnixNano()}
}

// holdsRecords tells a blk file from a bare block by content, and by name if
// it is neither. Whatever cannot be read here is reported when it is read again.
func holdsRecords(path string, hint *chaincfg.Params) bool {
	if key, err := blkfile.LoadKey(filepath.Dir(path)); err == nil {
		if file, err := blkfile.Open(path, key); err == nil {
			defer file.Close()
			if params, _ := file.Leading(hint); params != nil {
				return true
			}
		}
	}
	if _, _, err := bare.Inspect(path); err == nil {
		return false
	}
	return blkfile.Named(filepath.Base(path)) || !bare.NamedLikeBlock(filepath.Base(path))
}

// blocksDir returns the blocks folder inside a Core data folder, or "" if dir is not one.
func blocksDir(dir string, hint *chaincfg.Params) (string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil || slices.ContainsFunc(entries, isBlk) {
		return "", classify(err)
	}
	blocksOf := func(name string) string { return filepath.Join(dir, name, "blocks") }
	var names []string
	for _, entry := range entries {
		switch base, _, _ := strings.Cut(entry.Name(), "_"); base {
		case "testnet3", "testnet4", "signet", "regtest":
			if hasBlk(blocksOf(entry.Name())) {
				names = append(names, entry.Name())
			}
		}
	}
	if hint != nil {
		base, _, _ := strings.Cut(hint.Name, "-")
		for _, name := range []string{strings.ReplaceAll(hint.Name, "-", "_"), base} {
			if slices.Contains(names, name) {
				return blocksOf(name), nil
			}
		}
	}
	switch {
	case hasBlk(blocksOf("")):
		return blocksOf(""), nil
	case len(names) == 1:
		return blocksOf(names[0]), nil
	case len(names) > 1:
		return "", bad("%s holds the blocks of %s: choose one with --network",
			dir, strings.ReplaceAll(strings.Join(names, " and "), "_", "-"))
	}
	return "", nil
}

// hasBlk counts a folder that may not be read, so that the error for it is shown.
func hasBlk(dir string) bool {
	entries, err := os.ReadDir(dir)
	return os.IsPermission(err) || slices.ContainsFunc(entries, isBlk)
}
