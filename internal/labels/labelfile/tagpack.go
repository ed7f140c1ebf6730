package labelfile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// headerName is the file that holds what a tree of TagPacks shares.
const headerName = "header.yaml"

func (f *File) readYAML(text string) error {
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if err := f.readTree(document.Content[0]); err != nil {
			return err
		}
	}
}

// readPack reads a TagPack, whose tags inherit the header's fields.
func (f *File) readPack(pack, tags *yaml.Node) error {
	var shared row
	// Only a tag that says so defines its cluster.
	shared[wholeEntity] = strconv.FormatBool(f.options.WholeEntity != nil && *f.options.WholeEntity)
	title := text(child(pack, "title"))
	for key, header := range pairs(pack) {
		if header.Tag == "!include" {
			if key != "header" && key != "<<" {
				return fmt.Errorf("line %d: only the header can be included", header.Line)
			}
			included, err := f.include(header.Value)
			if err != nil {
				return fmt.Errorf("line %d: !include %s: %w", header.Line, header.Value, err)
			}
			header = included
		} else if key != "header" {
			continue
		}
		shared, title = shared.inherit(header, true), cmp.Or(title, text(child(header, "title")))
	}
	shared = shared.inherit(pack, true)
	implied := f.implied
	f.implied = cmp.Or(f.options.Category, impliedBy(title), implied)
	for _, tag := range tags.Content {
		r := shared.inherit(resolved(tag), true)
		if tag.Kind == yaml.ScalarNode {
			r[address] = text(tag)
		}
		f.add(tag.Line, &r)
	}
	f.implied = implied
	return nil
}

// include reads a header from the pack's folder, or from one above it within its tree.
func (f *File) include(name string) (*yaml.Node, error) {
	dir, err := filepath.Abs(filepath.Dir(f.Path))
	if err != nil {
		return nil, err
	}
	top := treeOf(dir)
	if f.root != "" {
		if top, err = filepath.Abs(f.root); err != nil {
			return nil, err
		}
	}
	below, err := filepath.Rel(top, dir)
	if err != nil {
		return nil, err
	}
	for ; !filepath.IsAbs(name) && filepath.IsLocal(filepath.Join(below, name)); below = filepath.Dir(below) {
		text, err := readText(os.OpenInRoot(top, filepath.Join(below, name)))
		if errors.Is(err, fs.ErrNotExist) && below != "." {
			continue
		}
		if err != nil {
			return nil, fmt.Errorf("it must be a file within %s: %w", top, err)
		}
		return parseHeader(text)
	}
	return nil, fmt.Errorf("it must be a file within %s", top)
}

func parseHeader(text string) (*yaml.Node, error) {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil {
		return nil, err
	}
	if len(document.Content) == 0 || document.Content[0].Kind != yaml.MappingNode {
		return nil, errors.New("it holds no fields")
	}
	for _, value := range pairs(document.Content[0]) {
		if value.Tag == "!include" {
			return nil, errors.New("a header cannot include another")
		}
	}
	return document.Content[0], nil
}

// treeOf is the nearest folder, from dir upwards, that has a header, or else dir.
func treeOf(dir string) string {
	for top := dir; top != filepath.Dir(top); top = filepath.Dir(top) {
		if _, err := os.Stat(filepath.Join(top, headerName)); err == nil {
			return top
		}
	}
	return dir
}
