package backends

import (
	"bytes"
	"encoding/hex"
	"io"
	"slices"
	"time"

	"github.com/btcsuite/btcd/blockchain"
	"github.com/btcsuite/btcd/btcutil/v2"
	"github.com/btcsuite/btcd/chaincfg/v2"
	"github.com/btcsuite/btcd/mining"
	"github.com/btcsuite/btcd/txscript/v2"
	"github.com/btcsuite/btcd/wire/v2"
	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/internal/network"
	"github.com/assay-btc/assay/services/parser/source/sourcetest"
)

var regtest = &chaincfg.RegressionNetParams

// Height is the tip's.
func (n *Btcd) Height() int { return len(n.chain) - 1 }

// Hash is that of the best chain's block at a height.
func (n *Btcd) Hash(height int) string { return n.chain[height].BlockHash().String() }

// Mine adds blocks, each paying a new address of the wallet. The first takes
// the payments that wait. A reward can be spent after 100 blocks.
func (n *Btcd) Mine(blocks int) {
	n.tb.Helper()
	for range blocks {
		n.MineOnly(n.pending)
		n.pending = nil
	}
}

// Reorg replaces the top depth blocks with depth+1 others. With keep, the old
// blocks' transactions are mined again at their heights, except for those that
// descend from a lost reward.
func (n *Btcd) Reorg(depth int, keep bool) {
	n.tb.Helper()
	for _, old := range n.cut(depth) {
		var txs []*wire.MsgTx
		if keep {
			txs = n.funded(old.Transactions[1:])
		}
		n.MineOnly(txs)
	}
	n.MineOnly(nil)
	n.pending = n.funded(n.pending)
}

// Invalidate has the node reject its top depth blocks, which shortens its chain.
// What stays must outweigh every branch that a Reorg has left behind.
func (n *Btcd) Invalidate(depth int) {
	n.tb.Helper()
	require.NoError(n.tb, n.Call(nil, "invalidateblock", n.cut(depth)[0].BlockHash().String()))
	n.pending = n.funded(n.pending)
}

func (n *Btcd) cut(depth int) (old []*wire.MsgBlock) {
	fork := len(n.chain) - depth
	n.chain, old = slices.Clip(n.chain[:fork]), n.chain[fork:]
	return old
}

// Block is the best chain's at a height.
func (n *Btcd) Block(height int) *wire.MsgBlock { return n.chain[height] }

// Files writes the best chain as a blk file, without undo data, and returns its folder.
func (n *Btcd) Files() string {
	n.tb.Helper()
	var records [][]byte
	for _, b := range n.chain {
		records = append(records, sourcetest.Frame(n.serialized(b.Serialize)))
	}
	folder := sourcetest.NewFolder(n.tb, 0)
	folder.Append("blk00000.dat", records...)
	return folder.Dir
}

// Submit gives the node blocks, which it must accept. The miner does not build on them.
func (n *Btcd) Submit(blocks ...*wire.MsgBlock) {
	n.tb.Helper()
	for _, b := range blocks {
		var refusal string
		require.NoError(n.tb, n.Call(&refusal, "submitblock", hex.EncodeToString(n.serialized(b.Serialize))))
		require.Empty(n.tb, refusal)
	}
}

// MineOnly adds a block with just these transactions, which need not be the wallet's.
func (n *Btcd) MineOnly(txs []*wire.MsgTx) {
	n.tb.Helper()
	height := len(n.chain)
	script, err := txscript.NewScriptBuilder().AddInt64(int64(height)).AddData([]byte("test")).Script()
	require.NoError(n.tb, err)
	coinbase := wire.NewMsgTx(2)
	coinbase.AddTxIn(wire.NewTxIn(&wire.OutPoint{Index: wire.MaxPrevOutIndex}, script, nil))
	coinbase.AddTxOut(wire.NewTxOut(blockchain.CalcBlockSubsidy(int32(height), regtest), n.script(n.NewAddress())))
	b := &wire.MsgBlock{Transactions: append([]*wire.MsgTx{coinbase}, txs...)}
	if all := btcutil.NewBlock(b).Transactions(); len(txs) > 0 {
		mining.AddWitnessCommitment(all[0], all)
	}
	n.clock = n.clock.Add(time.Second)
	b.Header = wire.BlockHeader{
		Version: 0x20000000, PrevBlock: n.chain[height-1].BlockHash(), Bits: regtest.PowLimitBits, Timestamp: n.clock,
		MerkleRoot: blockchain.CalcMerkleRoot(btcutil.NewBlock(b).Transactions(), false),
	}
	for hash := b.BlockHash(); !network.Proves(regtest, &hash, b.Header.Bits); hash = b.BlockHash() {
		b.Header.Nonce++
	}
	n.Submit(b)
	n.chain = append(n.chain, b)
}

func (n *Btcd) serialized(write func(io.Writer) error) []byte {
	var raw bytes.Buffer
	require.NoError(n.tb, write(&raw))
	return raw.Bytes()
}
