package tabular

import (
	"encoding/binary"
	"slices"

	"github.com/klauspost/compress/huff0"
)

// Txids and addresses use few letters and seldom repeat within a page, so a
// Huffman code shrinks them as well as anything. A Zstandard encoder would spend
// most of its time looking for repeats; these frames (RFC 8878) have only literals.
const (
	// frameStart is the magic number, and flags for one segment with a 32-bit size.
	frameStart = "\x28\xb5\x2f\xfd\xa0"
	// The bytes in a block. Fewer than minCoded are left as they are.
	maxBlock, minCoded = 128 << 10, 1 << 10

	rawBlock, codedBlock, lastBlock = 0 << 1, 2 << 1, 1
	// fourStreams starts a header of Huffman-coded literals with two 18-bit sizes.
	fourStreams = 2 | 3<<2
)

// appendFrame appends a Zstandard frame that holds the parts, one after another.
func appendFrame(dst []byte, s *huff0.Scratch, parts ...[]byte) []byte {
	size := 0
	for _, part := range parts {
		size += len(part)
	}
	dst = binary.LittleEndian.AppendUint32(append(dst, frameStart...), uint32(size))
	for _, part := range parts {
		for block := range slices.Chunk(part, maxBlock) {
			dst = appendBlock(dst, s, block)
		}
	}
	return appendBits(dst, rawBlock|lastBlock, 3)
}

func appendBlock(dst []byte, s *huff0.Scratch, block []byte) []byte {
	if len(block) >= minCoded {
		s.Reuse, s.WantLogLess = huff0.ReusePolicyNone, 4 // a sixteenth less, which also leaves room for the headers
		if coded, _, err := huff0.Compress4X(block, s); err == nil {
			dst = appendBits(dst, codedBlock|(5+uint64(len(coded))+1)<<3, 3)
			dst = appendBits(dst, fourStreams|uint64(len(block))<<4|uint64(len(coded))<<22, 5)
			return append(append(dst, coded...), 0) // no sequences follow
		}
	}
	return append(appendBits(dst, rawBlock|uint64(len(block))<<3, 3), block...)
}

func appendBits(dst []byte, bits uint64, bytes int) []byte {
	return binary.LittleEndian.AppendUint64(dst, bits)[:len(dst)+bytes]
}
