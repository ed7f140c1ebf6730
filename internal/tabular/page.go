package tabular

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"strings"
	"unsafe"

	"github.com/parquet-go/parquet-go/encoding/plain"
)

// pageRows keeps a page in the processor's cache while it is made.
const pageRows = 1 << 13

// page holds the values of one Parquet page, and the dictionary of its column.
type page struct {
	known []byte // by row: 1, or 0 for a null
	nulls int64
	// One of these holds the known values.
	ints    []int64
	plain   []byte
	indexes []int32

	// The dictionary: its words, each as it was given and as it is stored, and
	// a hash table of their numbers plus 1, by their place in memory.
	words      [][]byte
	dictionary []byte
	slots      []int32
}

var allKnown = slices.Repeat([]byte{1}, pageRows)

func (p *page) reset(rows int) {
	p.known, p.nulls = append(p.known[:0], allKnown[:rows]...), 0
	p.ints, p.plain, p.indexes = slices.Grow(p.ints[:0], rows), p.plain[:0], p.indexes[:0]
}

func (p *page) resetDictionary(rows int) {
	size := 1 << bits.Len(uint(2*rows))
	clear(p.words)
	p.words, p.dictionary, p.slots = slices.Grow(p.words[:0], rows), p.dictionary[:0], slices.Grow(p.slots[:0], size)[:size]
	clear(p.slots)
}

func (p *page) null(row int) { p.known[row], p.nulls = 0, p.nulls+1 }

func (p *page) addBool(row int, v bool) { p.plain = plain.AppendBoolean(p.plain, row, v) }

func (p *page) addFloat(v float64) {
	p.plain = binary.LittleEndian.AppendUint64(p.plain, math.Float64bits(v))
}

func appendWord(dst, word []byte) []byte {
	return append(binary.LittleEndian.AppendUint32(dst, uint32(len(word))), word...)
}

func (p *page) addBytes(word []byte) { p.plain = appendWord(p.plain, word) }

// addText mends what is not UTF-8, for which readers refuse a whole file.
func (p *page) addText(text string) { p.addBytes([]byte(strings.ToValidUTF8(text, "\uFFFD"))) }

func same(a, b []byte) bool { return len(a) == len(b) && &a[0] == &b[0] }

func (p *page) addShared(word []byte) {
	if n := len(p.words); n > 0 && same(p.words[n-1], word) {
		p.indexes = append(p.indexes, int32(n-1))
		return
	}
	mask := uint64(len(p.slots) - 1)
	slot := uint64(uintptr(unsafe.Pointer(&word[0]))) * 0x9e3779b97f4a7c15 >> 32 & mask
	for ; p.slots[slot] != 0; slot = (slot + 1) & mask {
		if same(p.words[p.slots[slot]-1], word) {
			p.indexes = append(p.indexes, p.slots[slot]-1)
			return
		}
	}
	p.indexes = append(p.indexes, int32(len(p.words)))
	p.words, p.dictionary = append(p.words, word), appendWord(p.dictionary, word)
	p.slots[slot] = int32(len(p.words))
}
