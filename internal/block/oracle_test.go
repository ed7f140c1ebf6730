package block

import (
	"bytes"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/btcsuite/btcd/blockchain"
	"github.com/btcsuite/btcd/btcutil/v2"
	"github.com/btcsuite/btcd/chainhash/v2"
	"github.com/btcsuite/btcd/wire/v2"
	"github.com/stretchr/testify/require"
)

// requireAgreesWithBtcd compares every field but Sighash, which btcd lacks.
func requireAgreesWithBtcd(t *testing.T, b *Block) {
	t.Helper()
	var want wire.MsgBlock
	require.NoError(t, want.Deserialize(bytes.NewReader(b.Raw)))
	require.Equal(t, want.BlockHash(), b.Hash)
	require.EqualValues(t, blockchain.GetBlockWeight(btcutil.NewBlock(&want)), b.Weight)
	require.Len(t, b.Txs, len(want.Transactions))
	var inputs, outputs uint32
	for i, tx := range want.Transactions {
		wantTx := Tx{
			ID: tx.TxHash(), Version: uint32(tx.Version), LockTime: tx.LockTime,
			Size: uint32(tx.SerializeSize()), Weight: uint32(blockchain.GetTransactionWeight(btcutil.NewTx(tx))),
			FirstInput: inputs, Inputs: uint32(len(tx.TxIn)), FirstOutput: outputs, Outputs: uint32(len(tx.TxOut)),
		}
		if b.Txs[i] != wantTx {
			t.Fatalf("transaction %d is %+v, want %+v", i, b.Txs[i], wantTx)
		}
		for _, in := range tx.TxIn {
			got := &b.Inputs[inputs]
			if *wire.NewOutPoint(b.PrevID(got), got.PrevIndex) != in.PreviousOutPoint ||
				got.Sequence != in.Sequence || !bytes.Equal(b.Bytes(got.Script), in.SignatureScript) {
				t.Fatalf("input %d is %+v, want %+v", inputs, got, in)
			}
			inputs++
		}
		for _, out := range tx.TxOut {
			if got := b.Outputs[outputs]; got.Value != out.Value || !bytes.Equal(b.Bytes(got.Script), out.PkScript) {
				t.Fatalf("output %d is %+v, want %+v", outputs, got, out)
			}
			outputs++
		}
	}
	require.Len(t, b.Inputs, int(inputs))
	require.Len(t, b.Outputs, int(outputs))
}

// serialize has btcd write a block with the right merkle root.
func serialize(tb testing.TB, txs ...*wire.MsgTx) []byte {
	tb.Helper()
	block := wire.MsgBlock{Transactions: txs}
	if len(txs) > 0 {
		block.Header.MerkleRoot = blockchain.CalcMerkleRoot(btcutil.NewBlock(&block).Transactions(), false)
	}
	var raw bytes.Buffer
	require.NoError(tb, block.Serialize(&raw))
	return raw.Bytes()
}

func coinbaseTx() *wire.MsgTx {
	tx := spend(0)
	tx.TxIn[0].PreviousOutPoint.Index = math.MaxUint32
	tx.TxIn[0].SignatureScript = []byte{1, 17}
	return tx
}

func spend(parent byte, witness ...[]byte) *wire.MsgTx {
	tx := wire.NewMsgTx(2)
	tx.AddTxIn(wire.NewTxIn(wire.NewOutPoint(&chainhash.Hash{parent}, 0), nil, witness))
	tx.AddTxOut(wire.NewTxOut(1000, []byte{0x51}))
	return tx
}

// randomTxs makes counts and lengths on both sides of CompactSize's steps.
func randomTxs(seed uint64) []*wire.MsgTx {
	source := rand.NewChaCha8([32]byte{byte(seed), byte(seed >> 8)})
	rng := rand.New(source)
	wide := 2 // how many more large counts and lengths fit in the block
	size := func(usual int, steps ...int) int {
		if wide > 0 && rng.IntN(40) == 0 {
			wide--
			return steps[rng.IntN(len(steps))] - 2 + rng.IntN(4)
		}
		return rng.IntN(usual)
	}
	data := func() []byte {
		b := make([]byte, size(80, 0xfd, 1<<16))
		_, _ = source.Read(b)
		return b
	}
	txs := make([]*wire.MsgTx, 1+size(20, 0xfd))
	for i := range txs {
		tx := &wire.MsgTx{Version: int32(rng.Uint32()), LockTime: rng.Uint32()}
		segwit := rng.IntN(2) == 0
		for range 1 + size(3, 0xfd) {
			in := &wire.TxIn{SignatureScript: data(), Sequence: rng.Uint32()}
			in.PreviousOutPoint = wire.OutPoint{Hash: chainhash.HashH(data()), Index: rng.Uint32()}
			if segwit {
				for range size(4, 0xfd) {
					in.Witness = append(in.Witness, data())
				}
			}
			tx.AddTxIn(in)
		}
		for range 1 + size(3, 0xfd) {
			tx.AddTxOut(wire.NewTxOut(rng.Int64N(maxMoney/300), data()))
		}
		txs[i] = tx
	}
	txs[0].TxIn = txs[0].TxIn[:1]
	txs[0].TxIn[0].PreviousOutPoint = wire.OutPoint{Index: math.MaxUint32}
	return txs
}
