package block

import (
	"bytes"
	"testing"

	"github.com/btcsuite/btcd/wire/v2"
	"github.com/stretchr/testify/require"
)

func FuzzDecodeTx(f *testing.F) {
	spend := &wire.MsgTx{TxIn: []*wire.TxIn{{Witness: wire.TxWitness{bytes.Repeat([]byte{0x83}, 65)}}}, TxOut: []*wire.TxOut{{Value: 1}}}
	for _, tx := range []*wire.MsgTx{coinbaseTx(), spend} {
		var raw bytes.Buffer
		require.NoError(f, tx.Serialize(&raw))
		require.NoError(f, new(Block).DecodeTx(raw.Bytes()))
		f.Add(raw.Bytes())
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		var b Block
		if b.DecodeTx(raw) != nil {
			return
		}
		var tx wire.MsgTx
		require.NoError(t, tx.Deserialize(bytes.NewReader(raw)))
		require.Equal(t, tx.TxHash(), b.Txs[0].ID)
		require.Len(t, b.Inputs[b.Txs[0].FirstInput:], len(tx.TxIn))
		require.Len(t, b.Outputs, len(tx.TxOut))
	})
}
