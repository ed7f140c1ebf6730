package hashindex

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAgreesWithMapDespiteCollisions(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	var x Index
	x.Reset(0)
	var keys []uint64
	want := map[uint64]int{}
	for range 20_000 {
		key := rng.Uint64N(8000)
		hash := key / 4 * 0x9e3779b97f4a7c15
		row, slot := x.Find(hash, func(row int) bool { return keys[row] == key })
		require.Equal(t, want[key]-1, row)
		x.Set(slot, hash, len(keys))
		keys = append(keys, key)
		want[key] = len(keys)
	}
}
