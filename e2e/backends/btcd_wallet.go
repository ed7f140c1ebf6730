package backends

import (
	"encoding/hex"
	"fmt"
	"slices"

	"github.com/btcsuite/btcd/address/v2"
	"github.com/btcsuite/btcd/btcec/v2"
	"github.com/btcsuite/btcd/chainhash/v2"
	"github.com/btcsuite/btcd/txscript/v2"
	"github.com/btcsuite/btcd/wire/v2"
	"github.com/stretchr/testify/require"
)

// feePerInput is in satoshis.
const feePerInput = 1000

type coin struct {
	wire.OutPoint
	*wire.TxOut
	reward bool
	height int
}

// NewAddress returns a P2WPKH address whose key the wallet has. Every wallet makes the same ones.
func (n *Btcd) NewAddress() string {
	key, public := btcec.PrivKeyFromBytes(chainhash.HashB(fmt.Append(nil, "key ", len(n.keys))))
	a, err := address.NewAddressWitnessPubKeyHash(address.Hash160(public.SerializeCompressed()), regtest)
	require.NoError(n.tb, err)
	n.keys[string(n.script(a.String()))] = key
	return a.String()
}

// Pay sends satoshis from the oldest mature rewards, as many as inputs, each of
// another address. It returns the txid. The payment waits for Mine in the node's mempool.
func (n *Btcd) Pay(to string, sat int64, inputs int) string {
	n.tb.Helper()
	coins := n.unspent(func(c coin) bool { return c.reward })
	require.GreaterOrEqual(n.tb, len(coins), inputs, "mature rewards: mine more blocks")
	return n.send(coins[:inputs], to, sat)
}

// PayFrom is Pay from every coin of some addresses of the wallet, mined or not.
func (n *Btcd) PayFrom(from []string, to string, sat int64) string {
	n.tb.Helper()
	var coins []coin
	for _, a := range from {
		script := n.script(a)
		own := n.unspent(func(c coin) bool { return slices.Equal(c.PkScript, script) })
		require.NotEmpty(n.tb, own, "the coins of %s", a)
		coins = append(coins, own...)
	}
	return n.send(coins, to, sat)
}

// send pays the change to a new address.
func (n *Btcd) send(coins []coin, to string, sat int64) (txid string) {
	n.tb.Helper()
	tx, change, prevouts := wire.NewMsgTx(2), -sat, txscript.NewMultiPrevOutFetcher(nil)
	for _, c := range coins {
		tx.AddTxIn(wire.NewTxIn(&c.OutPoint, nil, nil))
		prevouts.AddPrevOut(c.OutPoint, c.TxOut)
		change, n.spent[c.OutPoint] = change+c.Value-feePerInput, true
	}
	require.GreaterOrEqual(n.tb, change, int64(0), "the change")
	if tx.AddTxOut(wire.NewTxOut(sat, n.script(to))); change > 0 {
		tx.AddTxOut(wire.NewTxOut(change, n.script(n.NewAddress())))
	}
	hashes := txscript.NewTxSigHashes(tx, prevouts)
	for i, c := range coins {
		var err error
		tx.TxIn[i].Witness, err = txscript.WitnessSignature(tx, hashes, i, c.Value, c.PkScript, txscript.SigHashAll, n.keys[string(c.PkScript)], true)
		require.NoError(n.tb, err)
	}
	require.NoError(n.tb, n.Call(&txid, "sendrawtransaction", hex.EncodeToString(n.serialized(tx.Serialize))))
	n.pending = append(n.pending, tx)
	return txid
}

func (n *Btcd) script(text string) []byte {
	a, err := address.DecodeAddress(text, regtest)
	require.NoError(n.tb, err)
	script, err := txscript.PayToAddrScript(a)
	require.NoError(n.tb, err)
	return script
}

// unspent lists the wanted coins that the next block may spend, oldest first.
func (n *Btcd) unspent(wanted func(coin) bool) []coin {
	return slices.DeleteFunc(append(n.mined(), outputs(n.pending, len(n.chain))...), func(c coin) bool {
		young := c.reward && len(n.chain)-c.height < int(regtest.CoinbaseMaturity)
		return young || n.spent[c.OutPoint] || n.keys[string(c.PkScript)] == nil || !wanted(c)
	})
}

// funded keeps the transactions whose inputs the best chain, or an earlier one of them, has made.
func (n *Btcd) funded(txs []*wire.MsgTx) (kept []*wire.MsgTx) {
	if len(txs) == 0 {
		return nil
	}
	made := map[chainhash.Hash]bool{}
	for _, c := range n.mined() {
		made[c.Hash] = true
	}
	for _, tx := range txs {
		if !slices.ContainsFunc(tx.TxIn, func(in *wire.TxIn) bool { return !made[in.PreviousOutPoint.Hash] }) {
			kept, made[tx.TxHash()] = append(kept, tx), true
		}
	}
	return kept
}

func (n *Btcd) mined() (coins []coin) {
	for height, b := range n.chain {
		coins = append(coins, outputs(b.Transactions, height)...)
	}
	return coins
}

func outputs(txs []*wire.MsgTx, height int) (coins []coin) {
	for _, tx := range txs {
		id, reward := tx.TxHash(), tx.TxIn[0].PreviousOutPoint.Hash == chainhash.Hash{}
		for i, out := range tx.TxOut {
			coins = append(coins, coin{wire.OutPoint{Hash: id, Index: uint32(i)}, out, reward, height})
		}
	}
	return coins
}
