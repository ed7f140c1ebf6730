package table

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestVectorsWriteAndReadTheSameBytes(t *testing.T) {
	if !vectors {
		t.Skip("this processor lacks AVX-512")
	}
	defer func() { vectors = true }()
	random := rand.New(rand.NewPCG(5, 5))
	for range 1500 {
		r := Raw{Width: 1 + random.IntN(maxWidth)}
		r.Words = make([]uint64, r.Width*(1+random.IntN(300)))
		for c := range r.Width {
			base, step, spread := random.Uint64()>>random.IntN(64), random.Uint64N(3), uint64(1)<<max(random.IntN(80)-15, 0)-1
			for row := range r.Len() {
				r.Words[row*r.Width+c] = base + uint64(row)*step + random.Uint64()&spread
			}
		}
		vectors = false
		want := Pack(nil, r)
		vectors = true
		require.Equal(t, want, Pack(nil, r))
		back := Raw{Width: r.Width}
		require.NoError(t, back.Unpack(want))
		require.Equal(t, r.Words, back.Words)
	}
}
