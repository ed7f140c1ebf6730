package simulate_test

import (
	"bytes"
	"slices"
	"testing"
	"time"

	"github.com/btcsuite/btcd/blockchain"
	"github.com/btcsuite/btcd/btcec/v2/ecdsa"
	"github.com/btcsuite/btcd/btcutil/v2"
	"github.com/btcsuite/btcd/txscript/v2"
	"github.com/btcsuite/btcd/wire/v2"
)

func ok(t *testing.T, height int, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("height %d: %v", height, err)
	}
}

func checkBlock(t *testing.T, b *btcutil.Block, height int) {
	t.Helper()
	ok(t, height, blockchain.CheckBlockSanity(b, regtest.PowLimit, blockchain.NewMedianTime()))
	ok(t, height, blockchain.ValidateWitnessCommitment(b))
	ok(t, height, blockchain.CheckSerializedHeight(b.Transactions()[0], int32(height)))
	if weight := blockchain.GetBlockWeight(b); weight > blockchain.MaxBlockWeight {
		t.Fatalf("height %d weighs %d", height, weight)
	}
}

// checkConsensus applies every rule of regtest but those that run scripts.
func checkConsensus(t *testing.T, c *chain) {
	t.Helper()
	if *c.best[0].Hash() != *regtest.GenesisHash {
		t.Fatal("the last block stored does not descend from the genesis block")
	}
	got := c.summary
	got.Inputs, got.Outputs, got.Fees = 0, 1, 0
	view := blockchain.NewUtxoViewpoint()
	times := []time.Time{regtest.GenesisBlock.Header.Timestamp}
	for height := 1; height < len(c.best); height++ {
		b := c.best[height]
		checkBlock(t, b, height)
		recent := slices.SortedFunc(slices.Values(times[max(0, height-11):]), time.Time.Compare)
		median := recent[len(recent)/2]
		if times = append(times, b.MsgBlock().Header.Timestamp); !times[height].After(median) {
			t.Fatalf("height %d is not after the median time", height)
		}
		var fees int64
		for i, x := range b.Transactions() {
			fee, err := blockchain.CheckTransactionInputs(x, int32(height), view, regtest)
			ok(t, height, err)
			if !blockchain.IsFinalizedTransaction(x, int32(height), median) {
				t.Fatalf("%s is not final", x.Hash())
			}
			if i > 0 {
				for _, in := range x.MsgTx().TxIn {
					view.RemoveEntry(in.PreviousOutPoint)
					got.Inputs++
				}
			}
			view.AddTxOuts(x, int32(height))
			fees += fee
			got.Outputs += int64(len(x.MsgTx().TxOut))
		}
		if reward := b.MsgBlock().Transactions[0].TxOut[0].Value; reward != fees+blockchain.CalcBlockSubsidy(int32(height), regtest) {
			t.Fatalf("height %d claims %d", height, reward)
		}
		got.Fees += fees
	}
	got.Blocks, got.Height, got.Transactions = int64(len(c.best)), int64(len(c.best)-1), int64(len(c.txs))
	got.Tip = c.best[got.Height].Hash().String()
	if got != c.summary || got != c.truth.Totals {
		t.Errorf("counted %+v, summary %+v, truth %+v", got, c.summary, c.truth.Totals)
	}
}

// sighash checks the form of an input's first signature and returns its type.
// It returns 0 for taproot's default, and where there is no signature.
func sighash(t *testing.T, in *wire.TxIn, spent *wire.TxOut) txscript.SigHashType {
	t.Helper()
	items := [][]byte(in.Witness)
	if len(items) == 0 {
		items = must(txscript.PushedData(in.SignatureScript))
	}
	switch scriptType(spent.PkScript) {
	case "anchor", "future witness", "nonstandard":
		return 0
	case txscript.WitnessV1TaprootTy.String():
		if len(items[0]) == 64 {
			return 0
		}
		if len(items[0]) != 65 {
			t.Fatalf("a Schnorr signature of %d bytes", len(items[0]))
		}
		return txscript.SigHashType(items[0][64])
	}
	if len(items[0]) == 0 { // CHECKMULTISIG's spare
		items = items[1:]
	}
	der := items[0][:len(items[0])-1]
	if sig, err := ecdsa.ParseDERSignature(der); err != nil || !bytes.Equal(sig.Serialize(), der) {
		t.Fatalf("%x is not strict DER with a low S: %v", der, err)
	}
	return txscript.SigHashType(items[0][len(der)])
}
