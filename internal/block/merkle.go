package block

import (
	"slices"

	"github.com/btcsuite/btcd/chainhash/v2"
)

// setIDs hashes the transactions that have been decoded, and leaves their ids in merkle too.
func (b *Block) setIDs() {
	b.merkle = slices.Grow(b.merkle[:0], len(b.Txs))[:len(b.Txs)]
	b.hashing.Sums(b.merkle)
	for i := range b.Txs {
		b.Txs[i].ID = b.merkle[i]
	}
}

// checkMerkleRoot folds the txids in place. An odd level repeats its last hash,
// so a list with its tail repeated has the same root (CVE-2012-2459); equal
// siblings give that away.
func (b *Block) checkMerkleRoot() error {
	level, mutated := b.merkle, false
	for n := len(level); n > 1; n = (n + 1) / 2 {
		for i := 0; i < n; i += 2 {
			mutated = mutated || i+1 < n && level[i] == level[i+1]
			b.hashing.Add(level[i][:], level[min(i+1, n-1)][:], nil)
		}
		b.hashing.Sums(level)
	}
	switch {
	case level[0] != [chainhash.HashSize]byte(b.Raw[merkleRootAt:]):
		return ErrMerkle
	case mutated:
		return ErrMutated
	}
	return nil
}
