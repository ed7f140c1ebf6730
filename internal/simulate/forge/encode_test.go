package forge

import (
	"bytes"
	"testing"

	"github.com/btcsuite/btcd/blockchain"
	"github.com/btcsuite/btcd/btcutil/v2"
	"github.com/btcsuite/btcd/chainhash/v2"
	"github.com/btcsuite/btcd/txscript/v2"
)

func TestPlannedWeightIsNeverTooLow(t *testing.T) {
	for number := uint32(1); number < 40; number++ {
		for kind := range OpReturn {
			a, note := NewAddress(number, kind), NewAddress(number, OpReturn)
			b := &Block{
				Entropy: uint64(number), Txs: []Tx{{Inputs: 40, Outputs: 2}},
				Outputs: []Output{{Address: a}, {Address: note}},
			}
			bound := TxWeight + 40*kind.InputWeight() + kind.OutputWeight() + OpReturn.OutputWeight()
			for range 40 {
				b.Inputs = append(b.Inputs, Input{Coin: Coin{Address: a}, Offer: true})
			}
			if kind == P2TR {
				b.Txs[0].Envelope = int(number) * 333
				bound += EnvelopeWeight(b.Txs[0].Envelope)
			}
			e := encoder{txids: make([]chainhash.Hash, 2)}
			e.encode(b)
			tx, err := btcutil.NewTxFromBytes(b.body)
			if err != nil {
				t.Fatal(err)
			}
			if weight := blockchain.GetTransactionWeight(tx); weight > int64(bound) || *tx.Hash() != e.txids[1] {
				t.Errorf("%v: weight %d against a bound of %d, txid %v", kind, weight, bound, tx.Hash())
			}
		}
	}
}

func TestAddressText(t *testing.T) {
	for _, kind := range []Kind{P2PKH, P2SHWitness, P2SHMultisig, P2WPKH, P2WSH, P2TR, HashOfP2PK} {
		a := NewAddress(7, kind)
		_, want, _, err := txscript.ExtractPkScriptAddrs(a.AppendScript(nil, 1), regtest)
		if err != nil || a.Text(1) != want[0].EncodeAddress() {
			t.Errorf("%v: got %s, want %v (%v)", kind, a.Text(1), want, err)
		}
	}
	if key, hash := NewAddress(7, P2PK).Text(1), NewAddress(7, HashOfP2PK).Text(1); key != hash {
		t.Errorf("a key has the address %s, and its hash %s", key, hash)
	}
	if got := NewAddress(7, Anchor).Text(1); got != "bcrt1pfeesnyr2tx" {
		t.Errorf("pay-to-anchor is %s", got)
	}
}

func TestUndoCodings(t *testing.T) {
	for amount, want := range map[uint64]uint64{0: 0, 1: 1, 1e6: 7, 1e8: 9, 50e8: 50, 21e14: 21_000_000} {
		if got := compressAmount(amount); got != want {
			t.Errorf("amount %d gives %d, want %d", amount, got, want)
		}
	}
	for n, want := range map[uint64][]byte{127: {0x7f}, 128: {0x80, 0}, 16_511: {0xff, 0x7f}, 16_512: {0x80, 0x80, 0}} {
		if got := appendVarint(nil, n); !bytes.Equal(got, want) {
			t.Errorf("%d gives %x, want %x", n, got, want)
		}
	}
}
