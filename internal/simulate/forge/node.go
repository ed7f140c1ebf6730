package forge

import (
	"bytes"

	"github.com/btcsuite/btcd/chainhash/v2"
)

// The periods, in blocks, of the two things that a network does to a node.
// Their phases keep them apart from each other.
const (
	latePeriod, latePhase   = 97, 40
	stalePeriod, stalePhase = 2 * latePeriod, 150
)

// node stores blocks as a node would have received them: now and then one
// comes after its child, or after a rival that then goes stale.
type node struct {
	sealer
	files      *files
	tip        chainhash.Hash
	next, late sealed
	holding    bool // late is sealed but not stored
	stale      []chainhash.Hash
}

func (n *node) storeGenesis() error {
	var block bytes.Buffer
	if err := regtest.GenesisBlock.Serialize(&block); err != nil {
		return err
	}
	n.tip, n.txids[0] = *regtest.GenesisHash, regtest.GenesisBlock.Header.MerkleRoot
	_, err := n.files.addBlock(block.Bytes())
	return err
}

// receive extends the chain with b.
func (n *node) receive(b *Block) error {
	// The rival holds half of the transactions, so there must be some for it to differ.
	if b.Height%stalePeriod == stalePhase && len(b.Txs) > 0 && !b.NearTip {
		n.seal(&n.next, b, n.tip, len(b.Txs)/2, b.Subsidy/2)
		n.stale = append(n.stale, n.next.hash)
		if err := n.store(&n.next); err != nil {
			return err
		}
	}
	n.seal(&n.next, b, n.tip, len(b.Txs), b.Subsidy+b.Fees)
	n.tip, n.txids[b.First] = n.next.hash, n.next.coinbase
	switch {
	case n.holding:
		n.holding = false
		return n.store(&n.next, &n.late)
	case b.Height%latePeriod == latePhase && !b.NearTip:
		n.holding, n.late, n.next = true, n.next, n.late
		return nil
	default:
		return n.store(&n.next)
	}
}

// store writes blocks, given highest first, and then their undo records in the
// order in which the blocks connect.
func (n *node) store(blocks ...*sealed) error {
	if len(blocks) == 0 {
		return nil
	}
	number, err := n.files.addBlock(blocks[0].block)
	if err != nil {
		return err
	}
	if err := n.store(blocks[1:]...); err != nil {
		return err
	}
	return n.files.addUndo(number, blocks[0].undo)
}
