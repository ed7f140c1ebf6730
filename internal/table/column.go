package table

import (
	"encoding/binary"
	"math/bits"
	"unsafe"
)

// A column of a page is
//
//	u8 width, uvarint base, then either
//	uvarint step          if width is 0: value i is base + i*step
//	n*width bits, padded  otherwise: value i is base + the i-th field
//
// Fields are little-endian. A width over maxPacked is stored as 64, so that
// one unaligned load always holds a whole field.
const maxPacked = 56

type column struct {
	width      uint
	base, step uint64
	// fields is followed in memory by at least the page's 8-byte checksum,
	// which makes a whole-word load at its last field safe.
	fields unsafe.Pointer
}

// word addresses a value without a bounds check, which would cost a third of
// the packing loops.
func word(first *uint64, i int) *uint64 { return (*uint64)(unsafe.Add(unsafe.Pointer(first), i*8)) }

// appendColumn packs words[0], words[stride], and so on, each less bias.
func appendColumn(dst []byte, words []uint64, stride int, bias uint64) []byte {
	first, end := &words[0], len(words)
	if step, ok := progression(words, stride); ok {
		return appendProgression(dst, *first-bias, step)
	}
	low, high := *first, *first
	for i := stride; i < end; i += stride {
		v := *word(first, i)
		if low, high = min(low, v), max(high, v); i == 8*stride && (high-low)>>maxPacked != 0 {
			break // a hash
		}
	}
	dst, low, width := appendBounds(dst, low, high, bias)
	size := fieldBytes((end+stride-1)/stride, width)
	dst = Grow(dst, size+16)
	out := unsafe.Pointer(&dst[:len(dst)+1][len(dst)])
	if width == 64 {
		for i, at := 0, 0; i < end; i, at = i+stride, at+8 {
			*(*uint64)(unsafe.Add(out, at)) = *word(first, i) - low
		}
		return dst[:len(dst)+size]
	}
	var pending uint64
	var filled, at uint
	for i := 0; i < end; i += stride {
		pending |= (*word(first, i) - low) << (filled & 7)
		filled += width
		*(*uint64)(unsafe.Add(out, at)) = pending
		at += filled >> 3
		pending >>= filled & 56
		filled &= 7
	}
	return dst[:len(dst)+size]
}

func appendProgression(dst []byte, base, step uint64) []byte {
	return binary.AppendUvarint(binary.AppendUvarint(append(dst, 0), base), step)
}

// appendBounds starts a column of fields, and gives what to subtract from each value.
func appendBounds(dst []byte, low, high, bias uint64) (_ []byte, base uint64, width uint) {
	if width = uint(bits.Len64(high - low)); width > maxPacked {
		low, width = 0, 64
	}
	return binary.AppendUvarint(append(dst, byte(width)), low-bias), low, width
}

func progression(words []uint64, stride int) (step uint64, ok bool) {
	if len(words) <= stride {
		return 0, true
	}
	step = words[stride] - words[0]
	for i := 2 * stride; i < len(words); i += stride {
		if words[i]-words[i-stride] != step {
			return 0, false
		}
	}
	return step, true
}

func fieldBytes(n int, width uint) int { return (n*int(width) + 7) / 8 }

// parse reads the header of a column of n values and returns what follows the
// column, or false if src is too short.
func (c *column) parse(src []byte, n int) ([]byte, bool) {
	if len(src) < 3 || src[0] > maxPacked && src[0] != 64 {
		return nil, false
	}
	c.width = uint(src[0])
	var read int
	if c.base, read = binary.Uvarint(src[1:]); read <= 0 {
		return nil, false
	}
	src = src[1+read:]
	if c.width == 0 {
		c.step, read = binary.Uvarint(src)
		return src[max(read, 0):], read > 0
	}
	size := fieldBytes(n, c.width)
	if size > len(src) {
		return nil, false
	}
	c.fields = unsafe.Pointer(unsafe.SliceData(src))
	return src[size:], true
}

func (c *column) at(i int) uint64 {
	if c.width == 0 {
		return c.base + uint64(i)*c.step
	}
	bit := uint(i) * c.width
	return c.base + *(*uint64)(unsafe.Add(c.fields, bit>>3))>>(bit&7)&(1<<c.width-1)
}

// unpack writes the values from index from on, each plus bias, to dst[0],
// dst[stride], and so on.
func (c *column) unpack(dst []uint64, stride, from int, bias uint64) {
	first, end, base := &dst[0], len(dst), c.base+bias
	if c.width == 0 {
		step := c.step
		for i, v := 0, base+uint64(from)*step; i < end; i, v = i+stride, v+step {
			*word(first, i) = v
		}
		return
	}
	fields, width, mask := c.fields, c.width, uint64(1)<<c.width-1
	for i, bit := 0, uint(from)*width; i < end; i, bit = i+stride, bit+width {
		*word(first, i) = base + *(*uint64)(unsafe.Add(fields, bit>>3))>>(bit&7)&mask
	}
}
