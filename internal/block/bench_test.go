package block

import (
	"bytes"
	"testing"
	"time"

	"github.com/btcsuite/btcd/blockchain"
	"github.com/btcsuite/btcd/btcutil/v2"
	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/internal/realdata"
	"github.com/assay-btc/assay/internal/sha256d"
)

// BenchmarkDecode times Decode against the hashing that it cannot avoid, done
// on transactions already stripped, and against btcd. They take turns block by
// block, so that a busy machine slows all three alike.
func BenchmarkDecode(b *testing.B) {
	for _, folder := range []string{"run-831328", "scattered"} {
		b.Run(folder, func(b *testing.B) {
			var raws [][]byte
			var stripped [][][]byte
			for _, path := range realdata.Glob(b, "mainnet/"+folder, "*.bin") {
				raw := realdata.Read(b, path)
				raws, stripped = append(raws, raw), append(stripped, strippedTxs(b, raw))
			}
			var block Block
			var pair [64]byte
			var ours, floor, btcd time.Duration
			for b.Loop() {
				for i, raw := range raws {
					start := time.Now()
					require.NoError(b, block.Decode(raw))
					ours += time.Since(start)

					start = time.Now()
					for _, tx := range stripped[i] {
						sha256d.Sum(tx)
						sha256d.Sum(pair[:]) // a merkle tree has about a node a leaf
					}
					floor += time.Since(start)

					start = time.Now()
					parsed, err := btcutil.NewBlockFromBytes(raw)
					require.NoError(b, err)
					blockchain.CalcMerkleRoot(parsed.Transactions(), false)
					btcd += time.Since(start)
				}
			}
			b.ReportMetric(float64(ours.Nanoseconds())/float64(b.N), "ns/op")
			b.ReportMetric(float64(ours)/float64(floor), "time/hashing")
			b.ReportMetric(float64(btcd)/float64(ours), "btcd/time")
		})
	}
}

func strippedTxs(b *testing.B, raw []byte) (txs [][]byte) {
	block, err := btcutil.NewBlockFromBytes(raw)
	require.NoError(b, err)
	for _, tx := range block.MsgBlock().Transactions {
		var out bytes.Buffer
		require.NoError(b, tx.SerializeNoWitness(&out))
		txs = append(txs, out.Bytes())
	}
	return txs
}
