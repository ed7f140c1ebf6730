// Package labelfile reads labels from users' files: GraphSense TagPacks, lists
// of mining pools, JSON, CSV and plain lists.
package labelfile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/assay-btc/assay/internal/labels"
	"github.com/assay-btc/assay/internal/sheet"
)

// MaxFile is the size of the largest file.
const MaxFile = 128 << 20

// Options fill in what the files leave out.
type Options struct {
	// Source names the one list for all files. Without it, a file's name does.
	Source   string
	Label    string
	Category labels.Category
	// WholeEntity may be nil.
	WholeEntity *bool
}

// File is what one file held.
type File struct {
	Path, Source string
	Entries      []Entry
	Skipped      []Skipped
	Warnings     []string

	// root is the folder that the file was found in, if it was.
	root    string
	options Options
	// implied is the category of rows that state none.
	implied    labels.Category
	categories map[string]labels.Category
	noted      map[string]bool
}

// Entry is a good row. Text is its subject as the file spells it.
type Entry struct {
	labels.Tag
	Text string
}

// Skipped is a row that cannot be imported.
type Skipped struct {
	Line      int
	Reason    string
	OtherCoin bool
}

var extensions = []string{".yaml", ".yml", ".json", ".jsonl", ".csv", ".tsv", ".txt"}

// Read reads files, and the files in and below folders. It fails if one of them
// cannot be read as a whole.
func Read(ctx context.Context, paths []string, o Options) (files []*File, err error) {
	for _, path := range paths {
		found, err := find(path)
		if err != nil {
			return nil, err
		}
		files = append(files, found...)
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(min(runtime.GOMAXPROCS(0), 4)) // parsed YAML takes many times its size
	for _, f := range files {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			if err := f.read(o); err != nil {
				return fmt.Errorf("%s: %w", f.Path, err)
			}
			return nil
		})
	}
	return files, group.Wait()
}

func find(path string) (files []*File, err error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []*File{{Path: path}}, err
	}
	err = fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		switch hidden := name != "." && strings.HasPrefix(filepath.Base(name), "."); {
		case err != nil:
			return fmt.Errorf("%s: %w", path, err)
		case hidden && entry.IsDir():
			return fs.SkipDir
		case !hidden && !entry.IsDir() && slices.Contains(extensions, strings.ToLower(filepath.Ext(name))):
			files = append(files, &File{Path: filepath.Join(path, name), root: path})
		}
		return nil
	})
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("%s holds no file that ends in %s", path, strings.Join(extensions, ", "))
	}
	return files, err
}

// Aside says whether a file with no entries is one that a folder of good lists
// may hold: a header, a configuration, or a list of other coins.
func (f *File) Aside() bool {
	name := filepath.Base(f.Path)
	otherCoins := len(f.Skipped) > 0 && !slices.ContainsFunc(f.Skipped, func(s Skipped) bool { return !s.OtherCoin })
	return f.root != "" && (name == headerName || name == "config.yaml" || otherCoins)
}

func (f *File) read(o Options) error {
	extension := filepath.Ext(f.Path)
	name := strings.ToValidUTF8(strings.TrimSuffix(filepath.Base(f.Path), extension), "?")
	f.Source, f.options = cmp.Or(o.Source, strings.TrimSpace(name), extension), o
	f.implied = cmp.Or(o.Category, impliedBy(f.Source), impliedBy(name))
	f.categories, f.noted = map[string]labels.Category{}, map[string]bool{}
	text, err := readText(os.Open(f.Path))
	if err != nil {
		return err
	}
	if strings.ContainsRune(text, '\ufffd') {
		f.warn("it is not in UTF-8, so some letters show as \ufffd; save it as UTF-8 to keep them")
	}
	switch extension = strings.ToLower(extension); {
	case extension == ".yaml" || extension == ".yml":
		return f.readYAML(text)
	case strings.HasPrefix(extension, ".json") || jsonStart.MatchString(text):
		return f.readJSON(text)
	case !slices.Contains(extensions, extension) && strings.Contains("\n"+text, "\ntags:"):
		return f.readYAML(text)
	}
	return f.readTable(text)
}

func readText(file *os.File, err error) (string, error) {
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, MaxFile+1))
	if err != nil {
		return "", errors.Unwrap(err)
	}
	if len(data) > MaxFile {
		return "", fmt.Errorf("it is larger than %d MiB; split it", MaxFile>>20)
	}
	return sheet.Text(data)
}
