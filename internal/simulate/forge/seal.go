package forge

import (
	"crypto/sha256"
	"math"

	"github.com/btcsuite/btcd/chainhash/v2"
	"github.com/btcsuite/btcd/txscript/v2"
)

const (
	blockVersion = 0x20000000
	hashSize     = chainhash.HashSize
)

// sealed is a finished block with its undo record, both without framing.
type sealed struct {
	block, undo []byte
	hash        chainhash.Hash
	coinbase    chainhash.Hash
}

// sealer gives encoded blocks their coinbase, header and undo checksum.
type sealer struct {
	seed   uint64
	txids  []chainhash.Hash
	leaves []byte
}

// seal builds into s a child of parent that holds the first n of b's
// transactions and pays the miner reward.
func (z *sealer) seal(s *sealed, b *Block, parent chainhash.Hash, n int, reward int64) {
	var zero chainhash.Hash
	txids := z.txids[int(b.First)+1:][:n]

	z.leaves = append(z.leaves[:0], zero[:]...)
	var last txEnd
	for i, end := range b.ends[:n] {
		wtxid := txids[i]
		if end.witness {
			wtxid = hash256(b.body[last.body:end.body])
		}
		z.leaves, last = append(z.leaves, wtxid[:]...), end
	}
	witnessRoot := merkleRoot(z.leaves)
	coinbase := z.coinbase(b, reward, hash256(append(witnessRoot[:], zero[:]...)))
	s.coinbase = hash256(coinbase)

	z.leaves = append(z.leaves[:0], s.coinbase[:]...)
	for i := range txids {
		z.leaves = append(z.leaves, txids[i][:]...)
	}
	s.block, s.hash = mine(s.block[:0], parent, merkleRoot(z.leaves), b)
	s.block = appendWitnessForm(appendCount(s.block, n+1), coinbase, append([]byte{1, hashSize}, zero[:]...))
	s.block = append(s.block, b.body[:last.body]...)

	s.undo = append(appendCount(s.undo[:0], n), b.undo[:last.undo]...)
	h := sha256.New()
	h.Write(parent[:])
	h.Write(s.undo)
	checksum := sha256.Sum256(h.Sum(nil))
	s.undo = append(s.undo, checksum[:]...)
}

// coinbase returns the block's first transaction, without its witness.
func (z *sealer) coinbase(b *Block, reward int64, commitment chainhash.Hash) []byte {
	// The builder fails only on scripts of many kilobytes.
	script, _ := txscript.NewScriptBuilder().AddInt64(int64(b.Height)).
		AddData([]byte(b.Tag)).AddData(le.AppendUint64(nil, b.Entropy)).Script()

	tx := append(le.AppendUint32(nil, 2), 1)
	tx = le.AppendUint32(append(tx, make([]byte, hashSize)...), math.MaxUint32)
	tx = le.AppendUint32(append(appendCount(tx, len(script)), script...), math.MaxUint32)
	tx = appendOutput(append(tx, CoinbaseOutputs), Output{reward, b.Miner}, z.seed)
	tx = append(le.AppendUint64(tx, 0), 38, txscript.OP_RETURN, 36, 0xaa, 0x21, 0xa9, 0xed)
	return le.AppendUint32(append(tx, commitment[:]...), 0)
}

// mine writes a header that meets regtest's target into the empty slice header.
func mine(header []byte, parent, root chainhash.Hash, b *Block) ([]byte, chainhash.Hash) {
	header = append(append(le.AppendUint32(header, blockVersion), parent[:]...), root[:]...)
	header = le.AppendUint32(le.AppendUint32(header, b.Time), regtest.PowLimitBits)
	for nonce := uint32(b.Entropy >> 32); ; nonce++ {
		full := le.AppendUint32(header, nonce)
		if hash := hash256(full); hash[hashSize-1] < 0x7f {
			return full, hash
		}
	}
}

// merkleRoot folds a row of hashes, overwriting it.
func merkleRoot(row []byte) chainhash.Hash {
	for len(row) > hashSize {
		if len(row)%(2*hashSize) != 0 {
			row = append(row, row[len(row)-hashSize:]...)
		}
		for i := 0; i < len(row); i += 2 * hashSize {
			h := hash256(row[i : i+2*hashSize])
			copy(row[i/2:], h[:])
		}
		row = row[:len(row)/2]
	}
	return chainhash.Hash(row)
}
