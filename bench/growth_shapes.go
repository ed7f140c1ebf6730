//go:build linux

package main

import (
	"regexp"
	"slices"
	"time"

	"github.com/btcsuite/btcd/chaincfg/v2"
	"github.com/btcsuite/btcd/txscript/v2"
	"github.com/btcsuite/btcd/wire/v2"

	"github.com/assay-btc/assay/e2e/craft"
	"github.com/assay-btc/assay/services/grapher/entity"
)

// shape is a kind of crafted chain.
type shape struct {
	unit   string
	units  func(*lab) int // in the larger chain
	craft  func(units int) (*craft.Chain, subjects)
	spared *regexp.Regexp // the features that have nothing to work on
}

// At 4 million transactions, these are 100,000 steps, 200,000 addresses and a million blocks.
var shapes = []shape{
	{"steps", func(l *lab) int { return int(l.large() / 40) }, peelChain, regexp.MustCompile("csv|bitcoingraph")},
	{"addresses", func(l *lab) int { return int(min(l.large()/20, 2*entity.MaxSteps)) }, giantEntity, regexp.MustCompile("csv|bitcoingraph|network")},
	{"blocks", func(l *lab) int { return int(l.large() / 4) }, emptyBlocks, regexp.MustCompile("csv|bitcoingraph|network|outlier")},
	{"inputs", func(*lab) int { return 5000 }, wideTransactions, regexp.MustCompile("csv|bitcoingraph")},
}

// manyScreened are more subjects than are screened from the transactions near them.
const manyScreened = 1000

func addressesOf(outputs ...*wire.TxOut) (addresses []string) {
	for _, out := range outputs {
		_, found, _, _ := txscript.ExtractPkScriptAddrs(out.PkScript, &chaincfg.RegressionNetParams) // craft's scripts all have one
		addresses = append(addresses, found[0].EncodeAddress())
	}
	return addresses
}

// between gives the subjects of a chain whose funds go from one output to another.
func between(origin, end *wire.TxOut, tx *wire.MsgTx, screened []*wire.TxOut) subjects {
	from, to := addressesOf(origin), addressesOf(end)
	return subjects{
		"origin": from, "address": from, "member": from, "busy": to, "end": to, "payee": to,
		"txid": {tx.TxID()}, "screened": addressesOf(screened[:min(len(screened), manyScreened)]...),
	}
}

// peelChain starts with a sweep, and takes a step in each block, at a mixer's pace.
func peelChain(steps int) (*craft.Chain, subjects) {
	const deposit, payout = 20_000 * craft.BTC, craft.BTC / 100
	c := craft.New()
	deposits := []*wire.TxOut{c.P2SH(deposit), c.P2SH(deposit), c.P2SH(deposit), c.P2SH(deposit), c.P2SH(deposit)}
	tx := craft.Spend(c.Mint(deposits...), c.P2SH(5*deposit))
	var payouts []*wire.TxOut
	for range steps {
		c.Mine(25*time.Minute, tx)
		payouts = append(payouts, c.P2WPKH(payout))
		tx = craft.Spend(craft.Coins(tx)[:1], c.P2SH(tx.TxOut[0].Value-payout-200), payouts[len(payouts)-1])
	}
	c.Mine(25*time.Minute, tx)
	return c, between(deposits[0], tx.TxOut[1], tx, payouts)
}

// giantEntity joins each address only to the one before, so the way between two of them
// grows with the entity. Every transaction pays the same address.
func giantEntity(addresses int) (*craft.Chain, subjects) {
	const value, inBlock = 100_000, 1000
	c := craft.New()
	hub, members := c.P2WPKH(2*value-200), make([]*wire.TxOut, addresses)
	for i := range members {
		members[i] = c.P2WPKH(value)
	}
	left := c.Mint(members[0])[0]
	var txs []*wire.MsgTx
	for some := range slices.Chunk(members[1:], inBlock) {
		coins := c.Mint(slices.Concat(some, some)...)
		txs = nil
		for i := range some {
			txs, left = append(txs, craft.Spend([]wire.OutPoint{left, coins[i]}, hub)), coins[len(some)+i]
		}
		c.Mine(10*time.Minute, txs...)
	}
	about := between(members[0], hub, txs[len(txs)-1], members)
	about["kin"] = addressesOf(members[addresses/2])
	return c, about
}

// emptyBlocks lie between a coin and the transaction that spends it.
func emptyBlocks(blocks int) (*craft.Chain, subjects) {
	c := craft.New()
	origin := c.P2WPKH(craft.BTC)
	tx := craft.Spend(c.Mint(origin), c.P2WPKH(craft.BTC-200))
	var miners []*wire.TxOut
	for range blocks {
		miners = append(miners, c.P2WPKH(craft.BTC))
		c.MineAll(time.Minute, c.Coinbase(miners[len(miners)-1]))
	}
	c.Mine(time.Minute, tx)
	return c, between(origin, tx.TxOut[0], tx, miners)
}

// wideTransactions each spend all the outputs of the one before, into as many of other values.
func wideTransactions(width int) (*craft.Chain, subjects) {
	const depth = 20
	c := craft.New()
	outputs := func(round int) []*wire.TxOut {
		all := make([]*wire.TxOut, width)
		for i := range all {
			all[i] = c.P2WPKH(int64(10*craft.BTC - 10*round + 1009*((i*7+round)%width)))
		}
		return all
	}
	minted := outputs(0)
	coins := c.Mint(minted...)
	var tx *wire.MsgTx
	var screened []*wire.TxOut
	for round := 1; round <= depth; round++ {
		tx = craft.Spend(coins, outputs(round)...)
		if coins = craft.Coins(tx); round == 3 {
			screened = tx.TxOut
		}
		c.Mine(10*time.Minute, tx)
	}
	about := between(minted[0], tx.TxOut[0], tx, screened)
	about["kin"] = addressesOf(minted[width-1])
	return c, about
}
