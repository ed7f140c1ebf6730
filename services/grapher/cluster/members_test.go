package cluster

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/internal/schema"
)

func TestMembersAreNumberedInOrderOfPosition(t *testing.T) {
	const height = 40
	for seed, count := range []int{0, 1, 30, 300, 5000} {
		random, m := rand.New(rand.NewPCG(uint64(seed), 0)), newMembers(height)
		var want []schema.Pos
		for range count {
			first := []func(int64) schema.Pos{schema.FirstInput, schema.FirstOutput}[random.IntN(2)]
			want = append(want, first(random.Int64N(height+1))+schema.Pos(random.IntN(1<<random.IntN(17))))
		}
		if count > 1 {
			want = append(want, schema.FirstInput(0), schema.BlockEnd(height))
		}
		for _, p := range want {
			m.add(p)
		}
		slices.Sort(want)
		want = slices.Compact(want)
		older, _ := slices.BinarySearch(want, schema.BlockStart(height/2))
		require.True(t, slices.Equal(want[:older], m.below(schema.BlockStart(height/2))))

		m.seal()
		require.EqualValues(t, len(want), m.count)
		var got []schema.Pos
		for number, p := range m.all() {
			require.Equal(t, []any{uint32(len(got)), number, p}, []any{number, m.number(p), m.address(number)})
			got = append(got, p)
		}
		require.Equal(t, want, got)
	}
}
