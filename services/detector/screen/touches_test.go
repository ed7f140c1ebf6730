package screen

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/internal/schema"
)

func TestAnAddressGetsItsOwnTouchesInOrder(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{0, 1, 300, 140_000} {
		var halves [2]Illicit
		want := map[schema.Pos][]touch{}
		for i := range n {
			one := touch{
				Address: schema.BlockStart(random.Int64N(1+random.Int64N(900))) + 1, At: schema.Pos(random.IntN(40)), Amount: int64(i),
				Category: uint8(random.IntN(3)), Hops: uint8(random.IntN(3)), Link: linkKind(random.IntN(2)),
			}
			halves[2*i/n].add(one)
			want[one.Address] = append(want[one.Address], one)
		}
		x := merge(&halves[0], &halves[1])
		require.Equal(t, n, x.count)
		for address, touches := range want {
			slices.SortStableFunc(touches, func(a, b touch) int {
				return cmp.Or(cmp.Compare(a.At, b.At), cmp.Compare(a.Link, b.Link), cmp.Compare(a.Category, b.Category), cmp.Compare(a.Hops, b.Hops))
			})
			require.True(t, slices.Equal(touches, x.of(address)), "address %d of %d touches", address, n)
			require.False(t, x.Touches(address+buckets))
		}
	}
}

func TestListedAddressesAnswerAsTheirMap(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(3, 4))
	for _, n := range []int{0, 1, 9, 5000} {
		sets := map[schema.Pos]categories{}
		for range n {
			sets[schema.Pos(random.IntN(20_000))] = categories(1 + random.IntN(7))
		}
		listed := newListed(sets)
		for address := range schema.Pos(20_000) {
			if got := listed.of(address); got != sets[address] {
				t.Fatalf("address %d of %d has %d, not %d", address, n, got, sets[address])
			}
		}
	}
}
