package table

import (
	"bytes"
	"fmt"
	"sort"
	"unsafe"

	"github.com/zeebo/xxh3"
)

// fence is a row of a directory: where a page is, and what it starts with.
// After the last page's comes a closing one: {{width}, parts, 0, rows}.
type fence struct {
	First        Key
	Part, Offset uint64
	Row          uint64
}

// The words of a fence after its key.
const (
	fencePart = iota + 2
	fenceOffset
	fenceRow
	fenceWidth
)

// Directory locates the pages of a stored table. It stays packed, so that
// opening a large table costs little more than opening a small one.
type Directory struct {
	salt   uint64
	fences int
	packed []byte
	groups [][fenceWidth]column // the directory's own pages
}

// ParseDirectory reads part 0 of the named table, and keeps a copy.
func ParseDirectory(name string, part []byte) (*Directory, error) {
	d := &Directory{salt: xxh3.HashString(name), packed: bytes.Clone(part)}
	var p page
	for rest := d.packed; len(rest) > 0; rest = rest[p.size:] {
		if err := p.parse(rest, d.salt); err != nil {
			return nil, err
		}
		if p.width != fenceWidth || d.fences%pageRows != 0 {
			return nil, fmt.Errorf("%w: a directory is malformed", ErrDamaged)
		}
		d.groups, d.fences = append(d.groups, [fenceWidth]column(p.columns[:])), d.fences+p.rows
	}
	if d.fences == 0 || d.Width() < 1 || d.Width() > maxWidth {
		return nil, fmt.Errorf("%w: a directory is cut short", ErrDamaged)
	}
	return d, nil
}

func (d *Directory) word(page, word int) uint64 {
	return d.groups[uint(page)/pageRows][word].at(page & (pageRows - 1))
}

func (d *Directory) first(page int) Key { return Key{d.word(page, 0), d.word(page, 1)} }

// pageOf finds the last page that starts at or below a key, or -1.
func (d *Directory) pageOf(k Key) int {
	keys := func(group int) *keyColumns { return (*keyColumns)(d.groups[group][:]) }
	group := sort.Search((d.pages()+pageRows-1)/pageRows, func(g int) bool { return keys(g).above(0, k) }) - 1
	if group < 0 {
		return -1
	}
	first := group * pageRows
	return first + above(keys(group), min(pageRows, d.pages()-first), k) - 1
}

func (d *Directory) row(page int) int { return int(d.word(page, fenceRow)) }

func (d *Directory) pages() int { return d.fences - 1 }

// Parts counts the table's parts, the directory included.
func (d *Directory) Parts() int { return int(d.word(d.pages(), fencePart)) }

// Width is the number of words in a row.
func (d *Directory) Width() int { return int(d.word(d.pages(), 0)) }

// Size is the memory that the directory takes, in bytes.
func (d *Directory) Size() int { return len(d.packed) + len(d.groups)*int(unsafe.Sizeof(d.groups[0])) }
