package block

import (
	"fmt"
	"slices"

	"github.com/assay-btc/assay/internal/sha256d"
)

const (
	headerSize   = 80
	merkleRootAt = 36
	maxWeight    = 4_000_000
	witnessScale = 4
)

// Decode reads one whole block and keeps raw, which must not change while b is
// in use. After an error the tables are empty, and Hash is set if raw holds a
// header.
func (b *Block) Decode(raw []byte) error {
	b.reset(raw)
	if len(raw) < headerSize {
		return fmt.Errorf("header of %d bytes: %w", len(raw), ErrTruncated)
	}
	err := b.decodeTxs()
	if err == nil {
		err = b.checkMerkleRoot()
	}
	if err != nil {
		b.reset(raw)
	}
	return err
}

func (b *Block) reset(raw []byte) {
	*b = Block{
		Raw: raw, Txs: b.Txs[:0], Inputs: b.Inputs[:0], Outputs: b.Outputs[:0],
		hashing: b.hashing, merkle: b.merkle, stack: b.stack,
	}
	if b.hashing.Reset(); len(raw) >= headerSize {
		b.Hash = sha256d.Sum(raw[:headerSize])
	}
}

func (b *Block) decodeTxs() error {
	// A byte weighs at least 1. This also keeps every offset within 32 bits.
	if len(b.Raw) > maxWeight {
		return fmt.Errorf("%w: it has %d bytes", ErrWeight, len(b.Raw))
	}
	n, at, err := readCount(b.Raw, headerSize, minTxSize)
	if err != nil {
		return fmt.Errorf("transaction count: %w", err)
	}
	if n == 0 {
		return fmt.Errorf("%w: the block has no transactions", ErrEmpty)
	}
	b.Weight = at * witnessScale
	b.Txs = slices.Grow(b.Txs, n)[:n]
	for i := range b.Txs {
		tx := &b.Txs[i]
		if err := b.decodeTx(tx, at); err != nil {
			return fmt.Errorf("transaction %d at byte %d: %w", i, at, err)
		}
		at += int(tx.Size)
		b.Weight += int(tx.Weight)
	}
	if at != len(b.Raw) {
		return fmt.Errorf("%d %w", len(b.Raw)-at, ErrTrailing)
	}
	if b.Weight > maxWeight {
		return fmt.Errorf("%w: it is %d", ErrWeight, b.Weight)
	}
	b.setIDs()
	return nil
}
