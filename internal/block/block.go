package block

import (
	"github.com/btcsuite/btcd/chainhash/v2"

	"github.com/assay-btc/assay/internal/sha256d"
)

// Block is a decoded block. The zero value is ready for Decode, which
// overwrites the tables of the block before. It is not safe for concurrent use.
type Block struct {
	Hash    chainhash.Hash
	Raw     []byte // the bytes given to Decode, not a copy
	Txs     []Tx
	Inputs  []Input // of all transactions, in order; the coinbase's is the first
	Outputs []Output
	Weight  int

	hashing sha256d.Batch // the transactions without their witnesses, and then each level of the merkle tree
	merkle  [][chainhash.HashSize]byte
	stack   []Span // one witness
}

// Span is a range of Block.Raw.
type Span struct{ Start, End uint32 }

// Tx is a transaction. It owns Block.Inputs[FirstInput:][:Inputs] and
// Block.Outputs[FirstOutput:][:Outputs]. Size counts the witnesses.
type Tx struct {
	ID                   chainhash.Hash
	Version, LockTime    uint32
	Size, Weight         uint32
	FirstInput, Inputs   uint32
	FirstOutput, Outputs uint32
}

// Input spends output PrevIndex of an earlier transaction.
type Input struct {
	PrevID    uint32 // where in Block.Raw that transaction's id lies
	PrevIndex uint32
	Sequence  uint32
	Script    Span
	Sighash   Sighash
}

// Output pays Value satoshis to Script.
type Output struct {
	Value  int64
	Script Span
}

// Bytes returns a span's bytes, which belong to Raw.
func (b *Block) Bytes(s Span) []byte {
	return b.Raw[s.Start:s.End:s.End]
}

// PrevID returns the id of the transaction that in spends from. It points into Raw.
func (b *Block) PrevID(in *Input) *chainhash.Hash {
	return (*chainhash.Hash)(b.Raw[in.PrevID:])
}
