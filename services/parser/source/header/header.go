// Package header reads the few fields of a block header that choosing a chain needs.
package header

import (
	"crypto/sha256"
	"encoding/binary"

	"github.com/btcsuite/btcd/chainhash/v2"
)

const (
	// Size is the length of a serialized header.
	Size = 80
	// MaxBlockSize is the length of the largest valid block.
	MaxBlockSize = 4_000_000
)

// Header identifies a block and its parent.
type Header struct {
	Hash, Parent chainhash.Hash
	Time, Bits   uint32
}

// Parse reads the first Size bytes of raw.
func Parse(raw []byte) Header {
	once := sha256.Sum256(raw[:Size])
	return Header{
		Hash:   sha256.Sum256(once[:]),
		Parent: chainhash.Hash(raw[4:36]),
		Time:   binary.LittleEndian.Uint32(raw[68:]),
		Bits:   binary.LittleEndian.Uint32(raw[72:]),
	}
}
