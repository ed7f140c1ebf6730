package block

import (
	"crypto/sha256"

	"github.com/btcsuite/btcd/chainhash/v2"
)

func doubleHash(data []byte) chainhash.Hash {
	first := sha256.Sum256(data)
	return sha256.Sum256(first[:])
}

// checkMerkleRoot folds the txids in place. An odd level repeats its last hash,
// so a list with its tail repeated has the same root (CVE-2012-2459); equal
// siblings give that away.
func (b *Block) checkMerkleRoot() error {
	const size = chainhash.HashSize
	level := b.merkle[:0]
	for i := range b.Txs {
		level = append(level, b.Txs[i].ID[:]...)
	}
	level = append(level, make([]byte, size)...) // room for a repeated hash
	b.merkle = level

	mutated := false
	for n := len(b.Txs); n > 1; n = (n + 1) / 2 {
		copy(level[n*size:], level[(n-1)*size:n*size])
		for i := 0; i < n; i += 2 {
			pair := level[i*size:][:2*size]
			if i+1 < n && chainhash.Hash(pair) == chainhash.Hash(pair[size:]) {
				mutated = true
			}
			*(*chainhash.Hash)(level[i/2*size:]) = doubleHash(pair)
		}
	}
	switch {
	case chainhash.Hash(level) != chainhash.Hash(b.Raw[merkleRootAt:]):
		return ErrMerkle
	case mutated:
		return ErrMutated
	}
	return nil
}
