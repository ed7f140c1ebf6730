package sets

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTheForestAgreesWithRelabelling(t *testing.T) {
	const n = 200
	for seed := range uint64(20) {
		random, f := rand.New(rand.NewPCG(seed, 0)), NewForest(n)
		var lowest, size [n]uint32
		for i := range uint32(n) {
			if lowest[i], size[i] = i, 1; random.IntN(4) == 0 {
				size[i] = random.Uint32N(2) * 1000 // a script with no address, or an entity of a layer below
				f.Resize(i, size[i])
			}
		}
		for range 2 * n {
			a, b := random.Uint32N(n), random.Uint32N(n)
			require.Equal(t, [2]uint32{lowest[a], lowest[b]}, [2]uint32{f.Find(a), f.Find(b)})
			winner, loser := min(lowest[a], lowest[b]), max(lowest[a], lowest[b])
			if winner == loser {
				continue
			}
			f.Join(winner, loser)
			for i := range lowest {
				if lowest[i] == loser {
					lowest[i] = winner
				}
			}
			size[winner] += size[loser]
			require.Equal(t, size[winner], f.Size(winner))
		}
		f.Flatten()
		for i, root := range lowest {
			require.Equal(t, root, min(f[i], uint32(i)))
		}
	}
}
