// Package craft mines regtest chains in which a test picks every transaction
// and block time. Coinbases may pay any amount, and nothing is signed.
package craft

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/btcsuite/btcd/blockchain"
	"github.com/btcsuite/btcd/btcutil/v2"
	"github.com/btcsuite/btcd/chaincfg/v2"
	"github.com/btcsuite/btcd/chainhash/v2"
	"github.com/btcsuite/btcd/txscript/v2"
	"github.com/btcsuite/btcd/wire/v2"

	"github.com/assay-btc/assay/internal/network"
	"github.com/assay-btc/assay/services/parser/source/sourcetest"
)

// BTC is in satoshis.
const BTC = 100_000_000

var params = &chaincfg.RegressionNetParams

// Chain is a chain from the genesis block.
type Chain struct {
	Blocks []*sourcetest.Block
	time   time.Time
	branch string // makes a fork's scripts differ from its parent's
	made   int
}

// New returns the genesis block alone.
func New() *Chain {
	return &Chain{Blocks: []*sourcetest.Block{sourcetest.Genesis()}, time: params.GenesisBlock.Header.Timestamp.AddDate(10, 0, 0)}
}

// On goes on from another chain's tip. Its first block only stands for that, and cannot be written.
func On(tip chainhash.Hash, height int64, when time.Time) *Chain {
	return &Chain{Blocks: []*sourcetest.Block{{Hash: tip, Height: height}}, time: when}
}

// Fork returns a copy, whose later blocks are its own.
func (c *Chain) Fork() *Chain {
	c.made++
	return &Chain{Blocks: slices.Clone(c.Blocks), time: c.time, branch: fmt.Sprint(c.branch, "/", c.made)}
}

// Height is the tip's.
func (c *Chain) Height() int { return int(c.tip().Height) }

func (c *Chain) tip() *sourcetest.Block { return c.Blocks[len(c.Blocks)-1] }

func (c *Chain) unique() []byte {
	c.made++
	sum := sha256.Sum256(fmt.Append(nil, c.branch, ":", c.made))
	return sum[:]
}

// P2SH returns an output to a new address.
func (c *Chain) P2SH(value int64) *wire.TxOut {
	return wire.NewTxOut(value, slices.Concat([]byte{txscript.OP_HASH160, 20}, c.unique()[:20], []byte{txscript.OP_EQUAL}))
}

// P2WPKH returns an output to a new address.
func (c *Chain) P2WPKH(value int64) *wire.TxOut {
	return wire.NewTxOut(value, append([]byte{txscript.OP_0, 20}, c.unique()[:20]...))
}

// Mine adds a block, which is dated gap after its parent.
func (c *Chain) Mine(gap time.Duration, txs ...*wire.MsgTx) {
	c.MineAll(gap, append([]*wire.MsgTx{c.Coinbase(c.P2WPKH(BTC))}, txs...)...)
}

// Mint adds a block whose coinbase has these outputs, and returns them.
func (c *Chain) Mint(outputs ...*wire.TxOut) []wire.OutPoint {
	coinbase := c.Coinbase(outputs...)
	c.MineAll(10*time.Minute, coinbase)
	return Coins(coinbase)
}

// Coinbase makes one for the next block.
func (c *Chain) Coinbase(outputs ...*wire.TxOut) *wire.MsgTx {
	tx := Spend([]wire.OutPoint{{Index: wire.MaxPrevOutIndex}}, outputs...)
	tx.TxIn[0].SignatureScript, _ = txscript.NewScriptBuilder().AddInt64(c.tip().Height + 1).AddData(c.unique()).Script() // these always fit
	return tx
}

// MineAll is Mine for transactions that start with a coinbase.
func (c *Chain) MineAll(gap time.Duration, txs ...*wire.MsgTx) {
	parent := c.tip()
	c.time = c.time.Add(gap)
	msg := &wire.MsgBlock{Transactions: txs}
	msg.Header = wire.BlockHeader{
		Version: 0x20000000, PrevBlock: parent.Hash, Bits: params.PowLimitBits, Timestamp: c.time,
		MerkleRoot: blockchain.CalcMerkleRoot(btcutil.NewBlock(msg).Transactions(), false),
	}
	for hash := msg.BlockHash(); !network.Proves(params, &hash, msg.Header.Bits); hash = msg.BlockHash() {
		msg.Header.Nonce++
	}
	var raw bytes.Buffer
	_ = msg.Serialize(&raw) // a buffer takes every write
	c.Blocks = append(c.Blocks, &sourcetest.Block{Hash: msg.BlockHash(), Parent: parent.Hash, Height: parent.Height + 1, Raw: raw.Bytes()})
}

// Write stores the chain as one blk file, without undo data, and returns its folder.
func (c *Chain) Write(tb testing.TB) string {
	folder := sourcetest.NewFolder(tb, 0)
	folder.Append("blk00000.dat", sourcetest.Blk(c.Blocks...))
	return folder.Dir
}

// Spend makes a transaction.
func Spend(coins []wire.OutPoint, outputs ...*wire.TxOut) *wire.MsgTx {
	tx := &wire.MsgTx{Version: 2, TxOut: outputs}
	for _, coin := range coins {
		tx.AddTxIn(wire.NewTxIn(&coin, nil, nil))
	}
	return tx
}

// Coins names a transaction's outputs.
func Coins(tx *wire.MsgTx) (coins []wire.OutPoint) {
	id := tx.TxHash()
	for i := range tx.TxOut {
		coins = append(coins, wire.OutPoint{Hash: id, Index: uint32(i)})
	}
	return coins
}
