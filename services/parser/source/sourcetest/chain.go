// Package sourcetest builds small seeded regtest chains, with forks, and writes
// them as Bitcoin Core does. Their blocks have real proof of work, merkle roots,
// BIP 34 heights and spends, but no signatures, and coinbases are spent at once.
package sourcetest

import (
	"bytes"
	"cmp"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/btcsuite/btcd/blockchain"
	"github.com/btcsuite/btcd/btcutil/v2"
	"github.com/btcsuite/btcd/chaincfg/v2"
	"github.com/btcsuite/btcd/chainhash/v2"
	"github.com/btcsuite/btcd/txscript/v2"
	"github.com/btcsuite/btcd/wire/v2"

	"github.com/assay-btc/assay/internal/network"
	"github.com/assay-btc/assay/services/parser/source/undo"
)

// HardBits is a target that takes four times the work of regtest's own.
const HardBits = 0x201fffff

const (
	subsidy  = 50 * 100_000_000
	maxCoins = 32 // older outputs stay unspent
)

// Block is a block and what its undo record holds.
type Block struct {
	Hash, Parent chainhash.Hash
	Height       int64
	Raw          []byte
	Spent        [][]undo.Prevout // for each transaction but the coinbase

	coins []coin // what a child may spend
}

type coin struct {
	wire.OutPoint
	undo.Prevout
}

// Options shape a block. Siblings need different seeds.
type Options struct {
	Seed   uint64
	Inputs []int  // for each transaction but the coinbase, as far as coins last; nil for a random few
	Bits   uint32 // 0 for regtest's
}

// Genesis returns regtest's first block.
func Genesis() *Block { return seal(chaincfg.RegressionNetParams.GenesisBlock, &Block{}) }

// Chain returns the genesis block and its descendants up to a height.
func Chain(height int, seed uint64) []*Block {
	genesis := Genesis()
	return append([]*Block{genesis}, genesis.Extend(height, seed)...)
}

// Extend returns n descendants of b, ascending.
func (b *Block) Extend(n int, seed uint64) []*Block {
	blocks := make([]*Block, n)
	for i := range blocks {
		b = b.Child(Options{Seed: seed})
		blocks[i] = b
	}
	return blocks
}

// Child mines a block on b.
func (b *Block) Child(options Options) *Block {
	child := &Block{Height: b.Height + 1, coins: slices.Clone(b.coins[max(len(b.coins)-maxCoins, 0):])}
	random := rand.New(rand.NewPCG(options.Seed, uint64(child.Height)))
	if options.Inputs == nil {
		for range random.IntN(4) {
			options.Inputs = append(options.Inputs, 1+random.IntN(3))
		}
	}
	coinbase := wire.NewMsgTx(2)
	script, _ := txscript.NewScriptBuilder().AddInt64(child.Height).AddInt64(random.Int64()).Script() // two numbers always fit
	coinbase.AddTxIn(wire.NewTxIn(&wire.OutPoint{Index: wire.MaxPrevOutIndex}, script, nil))
	coinbase.AddTxOut(wire.NewTxOut(subsidy, payee(random)))
	msg := &wire.MsgBlock{Transactions: []*wire.MsgTx{coinbase}}
	for _, inputs := range options.Inputs {
		if inputs <= len(child.coins) {
			msg.Transactions = append(msg.Transactions, child.spend(inputs, random))
		}
	}
	child.credit(coinbase)

	params := &chaincfg.RegressionNetParams
	msg.Header = wire.BlockHeader{
		Version: 0x20000000, PrevBlock: b.Hash, Bits: cmp.Or(options.Bits, params.PowLimitBits),
		MerkleRoot: blockchain.CalcMerkleRoot(btcutil.NewBlock(msg).Transactions(), false),
		Timestamp:  params.GenesisBlock.Header.Timestamp.Add(time.Duration(child.Height) * 10 * time.Minute),
	}
	for hash := msg.BlockHash(); !network.Proves(params, &hash, msg.Header.Bits); hash = msg.BlockHash() {
		msg.Header.Nonce++
	}
	return seal(msg, child)
}

func (b *Block) spend(inputs int, random *rand.Rand) *wire.MsgTx {
	tx, total := wire.NewMsgTx(2), int64(0)
	var spent []undo.Prevout
	for range inputs {
		i := random.IntN(len(b.coins))
		c := b.coins[i]
		tx.AddTxIn(wire.NewTxIn(&c.OutPoint, nil, nil))
		spent, total = append(spent, c.Prevout), total+c.Value
		b.coins = slices.Delete(b.coins, i, i+1)
	}
	total -= min(total, 1000)
	payment := random.Int64N(total + 1)
	tx.AddTxOut(wire.NewTxOut(payment, payee(random)))
	tx.AddTxOut(wire.NewTxOut(total-payment, payee(random)))
	b.Spent = append(b.Spent, spent)
	b.credit(tx)
	return tx
}

func (b *Block) credit(tx *wire.MsgTx) {
	id := tx.TxHash()
	for i, out := range tx.TxOut {
		b.coins = append(b.coins, coin{wire.OutPoint{Hash: id, Index: uint32(i)}, undo.Prevout{Height: b.Height, Value: out.Value, Script: out.PkScript}})
	}
}

// payee returns the script of one of 768 addresses, so that some are paid again.
func payee(random *rand.Rand) []byte {
	hash := bytes.Repeat([]byte{byte(random.Uint32())}, 20)
	return [][]byte{
		slices.Concat([]byte{txscript.OP_DUP, txscript.OP_HASH160, 20}, hash, []byte{txscript.OP_EQUALVERIFY, txscript.OP_CHECKSIG}),
		slices.Concat([]byte{txscript.OP_HASH160, 20}, hash, []byte{txscript.OP_EQUAL}),
		slices.Concat([]byte{txscript.OP_0, 20}, hash),
	}[random.IntN(3)]
}

func seal(msg *wire.MsgBlock, b *Block) *Block {
	var raw bytes.Buffer
	_ = msg.Serialize(&raw) // a buffer takes every write
	b.Hash, b.Parent, b.Raw = msg.BlockHash(), msg.Header.PrevBlock, raw.Bytes()
	return b
}
