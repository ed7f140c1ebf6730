package txfile

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/internal/realdata"
)

// Core gives each transaction twice: as fields with decimal amounts, and as hex.
func TestCoreFieldsAgreeWithTheirHex(t *testing.T) {
	for _, path := range realdata.Glob(t, "mainnet/core-json", "*.gz") {
		data := realdata.Read(t, path)
		var block struct{ Tx []struct{ Hex string } }
		require.NoError(t, json.Unmarshal(data, &block))
		var lines strings.Builder
		for _, tx := range block.Tx {
			lines.WriteString(tx.Hex + "\n")
		}
		var got []string
		for tx, err := range Read(bytes.NewReader(data)) {
			require.NoError(t, err, path)
			require.NotZero(t, tx.Time)
			for i, in := range tx.Inputs {
				require.Equal(t, strings.Contains(path, "getblock3"), in.Known)
				tx.Inputs[i] = Input{Sighash: in.Sighash}
			}
			tx.Time = 0
			got = append(got, describe(tx))
		}
		require.Len(t, got, len(block.Tx))
		require.Equal(t, outcomes(strings.NewReader(lines.String())), got, path)
	}
}

func BenchmarkRead(b *testing.B) {
	for name, path := range map[string]string{
		"core": "mainnet/core-json/getblock3-739990.json.gz", "esplora": "mainnet/prevouts/esplora-831802-txs.json.gz",
		"lines": "coinjoin/whirlpool.jsonl.gz", "raw": "mainnet/run-831328/831328.bin",
	} {
		data := realdata.Read(b, realdata.Path(b, path))
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(data)))
			for b.Loop() {
				for _, err := range Read(bytes.NewReader(data)) {
					if err != nil {
						b.Fatal(err)
					}
				}
			}
		})
	}
}
