// Package schema names everything that a graph stores: the positions that
// identify things, the tables of a segment and the runs of a layer. A change
// here is a change of the stored format.
package schema

import (
	"unsafe"

	"github.com/btcsuite/btcd/chainhash/v2"
)

// Pos is a block height and an ordinal within that block. Transactions count
// from 0. Inputs count from 1 and outputs from outputBase, so the two share one
// space in which 0 means none. An address is named by the smallest such
// position at which it appears, and an entity by its smallest address.
type Pos uint64

const (
	ordinalBits = 18
	// A block within the weight limit has fewer than 2^17 inputs or outputs.
	outputBase = 1 << (ordinalBits - 1)

	// End lies above every position.
	End Pos = 1<<64 - 1
)

// BlockStart is the position of a block and of its coinbase.
func BlockStart(height int64) Pos { return Pos(height) << ordinalBits }

// BlockEnd is the highest position within a block.
func BlockEnd(height int64) Pos { return BlockStart(height+1) - 1 }

// FirstInput is the position of a block's first input. Coinbase inputs have none.
func FirstInput(height int64) Pos { return BlockStart(height) + 1 }

// FirstOutput is the position of a block's first output.
func FirstOutput(height int64) Pos { return BlockStart(height) + outputBase }

// Height is the height of the position's block.
func (p Pos) Height() int64 { return int64(p >> ordinalBits) }

// Ordinal is the part of the position that counts within its block.
func (p Pos) Ordinal() int { return int(p & (1<<ordinalBits - 1)) }

// IsOutput tells an output's position from an input's.
func (p Pos) IsOutput() bool { return p&outputBase != 0 }

// Index counts from 0 among the inputs, or the outputs, of the block.
func (p Pos) Index() int {
	if p.IsOutput() {
		return p.Ordinal() - outputBase
	}
	return p.Ordinal() - 1
}

// Hash is a txid or block hash as the words of a row.
type Hash [4]uint64

// HashOf converts from btcd's type.
func HashOf(h *chainhash.Hash) Hash { return *(*Hash)(unsafe.Pointer(h)) }

// Chain converts to btcd's type.
func (h Hash) Chain() chainhash.Hash { return *(*chainhash.Hash)(unsafe.Pointer(&h)) }

// String gives the usual reversed hexadecimal.
func (h Hash) String() string { return h.Chain().String() }
