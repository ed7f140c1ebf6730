package shuffle_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/internal/shards"
	"github.com/assay-btc/assay/internal/shuffle"
	"github.com/assay-btc/assay/internal/table"
	"github.com/assay-btc/assay/services/shard/store"
)

type row struct{ A, B uint64 }

var kinds = [2]shuffle.Kind[row]{1, 2}

func open(t *testing.T, c shuffle.Channel) (shards.Set, string) {
	dir, stores := t.TempDir(), make([]shards.Shard, c.Shards)
	for n := range stores {
		stores[n] = store.New(filepath.Join(dir, strconv.Itoa(n)), store.Options{})
		_, err := stores[n].Begin(t.Context(), c.Build, 1)
		require.NoError(t, err)
	}
	return func(n int) shards.Shard { return stores[n] }, dir
}

func TestBucketsCoverEachSlotOnce(t *testing.T) {
	for _, slots := range []int{1, 2, 255, 256, 257, 511, 513, 5000, 20_000} {
		c, next := shuffle.Channel{Slots: slots}, 0
		for bucket := range c.Buckets() {
			first, end := c.SlotsOf(bucket)
			require.True(t, first == next && end > first)
			for ; next < end; next++ {
				require.Equal(t, bucket, c.BucketOf(next))
			}
		}
		require.Equal(t, slots, next)
	}
}

func TestRowsReachTheirSlotsInOrderOfFile(t *testing.T) {
	for _, c := range []shuffle.Channel{{Slots: 1, Shards: 3, FirstShard: 2}, {Slots: 7, Shards: 1}, {Slots: 700, Shards: 3, FirstShard: 1}} {
		c.Build, c.Name = "b", "c"
		set, _ := open(t, c)
		random, want, files := rand.New(rand.NewPCG(1, 1)), map[[2]int][]row{}, []string{"z", "empty", "a"}
		var boxes [2]shuffle.Box[row]
		var sender shuffle.Sender
		kinds[0].Open(&boxes[0], c)
		kinds[1].Open(&boxes[1], c)
		for f, rows := range []int{2000, 0, 500} {
			for range rows {
				k, slot, r := random.IntN(2), random.IntN(c.Slots), row{random.Uint64(), random.Uint64N(9)}
				boxes[k].Add(slot, r)
				want[[2]int{k, slot}] = append(want[[2]int{k, slot}], r)
			}
			require.NoError(t, sender.Send(t.Context(), set, c, files[f], &boxes[0], &boxes[1]))
		}
		var inbox shuffle.Inbox
		var got table.Table[row]
		for slot := range c.Slots {
			require.NoError(t, inbox.Gather(t.Context(), set, c, c.BucketOf(slot), files))
			for k, kind := range kinds {
				require.NoError(t, kind.Take(&inbox, slot, &got))
				require.True(t, slices.Equal(want[[2]int{k, slot}], got.Rows), "slot %d of %+v", slot, c)
			}
		}
	}
}

func TestAnyDamageIsNoticed(t *testing.T) {
	c := shuffle.Channel{Build: "b", Name: "c", Slots: 1, Shards: 1}
	set, dir := open(t, c)
	require.NoError(t, new(shuffle.Sender).Send(t.Context(), set, c, "f", kinds[0].Whole(table.Table[row]{Rows: []row{{1, 2}, {3, 4}}})))
	folder := filepath.Join(dir, "0", "builds", "b", "c")
	data, err := os.ReadFile(filepath.Join(folder, "f"))
	require.NoError(t, err)
	refused := func(name string, data []byte, why string) {
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), data, 0o600))
		require.ErrorIs(t, new(shuffle.Inbox).Gather(t.Context(), set, c, 0, []string{name}), table.ErrDamaged, why)
	}
	refused("g", data, "under another name")
	for at := range data {
		refused("f", data[:at], fmt.Sprint("cut at ", at))
		flipped := slices.Clone(data)
		flipped[at] ^= 1
		refused("f", flipped, fmt.Sprint("flipped at ", at))
	}
	require.ErrorIs(t, new(shuffle.Inbox).Gather(t.Context(), set, c, 0, []string{"absent"}), table.ErrDamaged)
}
