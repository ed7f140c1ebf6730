package sha256d

import (
	"math/rand/v2"
	"testing"

	"github.com/btcsuite/btcd/chainhash/v2"
	"github.com/stretchr/testify/require"
)

func TestABatchGivesWhatEachMessageAloneDoes(t *testing.T) {
	defer func(had bool) { vectors = had }(vectors)
	random, data := rand.New(rand.NewPCG(1, 2)), make([]byte, 40_000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	var b Batch
	for _, vectors = range []bool{vectors, false} {
		for round := range 200 {
			var want [][32]byte
			for i := range round * 3 {
				size := [...]int{i, 64, random.IntN(600), 16_200 + i, int(random.ExpFloat64() * 900)}[round%5]
				m := data[random.IntN(1000):][:size]
				cut := random.IntN(size + 1)
				b.Add(m[:cut/2], m[cut/2:cut], m[cut:])
				want = append(want, chainhash.DoubleHashH(m))
			}
			got := append([][32]byte(nil), make([][32]byte, len(want))...)
			b.Sums(got)
			require.Equal(t, want, got, "round %d", round)
		}
	}
}

func BenchmarkSums(b *testing.B) {
	var batch Batch
	data, sums := make([]byte, 400), make([][32]byte, 2500)
	for b.Loop() {
		for i := range sums {
			batch.Add(data[:4], data[:100+i%300], data[:4])
		}
		batch.Sums(sums)
	}
}
