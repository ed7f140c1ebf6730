package sets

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
		random, m := rand.New(rand.NewPCG(uint64(seed), 0)), NewMembers(height)
		var want []schema.Pos
		for range count {
			first := []func(int64) schema.Pos{schema.FirstInput, schema.FirstOutput}[random.IntN(2)]
			want = append(want, first(random.Int64N(height+1))+schema.Pos(random.IntN(1<<random.IntN(17))))
		}
		if count > 1 {
			want = append(want, schema.FirstInput(0), schema.BlockEnd(height))
		}
		for _, p := range want {
			m.Add(p)
		}
		slices.Sort(want)
		want = slices.Compact(want)
		older, _ := slices.BinarySearch(want, schema.BlockStart(height/2))
		require.True(t, slices.Equal(want[:older], m.Below(schema.BlockStart(height/2))))

		probes := append(slices.Clone(want), 0, schema.FirstOutput(height/2)+70)
		for _, p := range probes {
			require.Equal(t, slices.Contains(want, p), m.Has(p))
		}
		m.Seal()
		for _, p := range append(probes, schema.BlockStart(height+1), schema.End) {
			_, member := slices.BinarySearch(want, p+64)
			require.Equal(t, []bool{slices.Contains(want, p), member}, []bool{m.Holds(p), m.Holds(p + 64)})
		}
		require.EqualValues(t, len(want), m.Count)
		var got []schema.Pos
		for from := uint32(0); from <= m.Count; from += 45 {
			for number, p := range m.Between(from, from+45) {
				require.Equal(t, []any{uint32(len(got)), number, p}, []any{number, m.Number(p), m.Address(number)})
				got = append(got, p)
			}
		}
		require.Equal(t, want, got)
	}
}
