package block

import (
	"testing"

	"github.com/btcsuite/btcd/txscript/v2"
	"github.com/stretchr/testify/require"
)

func TestCoinbaseHeight(t *testing.T) {
	for _, height := range []int64{0, 1, 16, 17, 127, 128, 255, 256, 32_768, 227_931, 1<<31 - 1} {
		tx := coinbaseTx()
		script, err := txscript.NewScriptBuilder().AddInt64(height).AddData(make([]byte, 90)).Script()
		require.NoError(t, err)
		tx.TxIn[0].SignatureScript = script
		raw := serialize(t, tx)
		for size := range raw {
			got, ok := CoinbaseHeight(raw[:size:size])
			require.True(t, ok && got == height || !ok && size < 160, "height %d from %d bytes", height, size)
		}
	}
}

func TestCoinbaseWithoutHeight(t *testing.T) {
	for name, script := range map[string][]byte{
		"empty": {}, "cut": {3, 1}, "negative": {1, 0x81}, "padded": {2, 17, 0}, "small number pushed": {1, 5},
		"too long": {5, 1, 1, 1, 1, 1}, "pushdata": {0x4c, 1, 17}, "no push": {0xac},
	} {
		tx := coinbaseTx()
		tx.TxIn[0].SignatureScript = script
		_, ok := CoinbaseHeight(serialize(t, tx))
		require.False(t, ok, name)
	}
}
