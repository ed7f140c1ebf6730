package alerts

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/internal/catalog/catalogtest"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

func open(t *testing.T) *Store {
	t.Parallel()
	c := catalogtest.Open(t, t.TempDir())
	s, err := Open(t.Context(), c)
	require.NoError(t, err)
	return s
}

// Each round replaces the blocks from a fork on, and mines some transactions at new heights.
func TestWhatStandsIsWhatWasLastWanted(t *testing.T) {
	s, h, ctx, random := open(t), new(Head), t.Context(), rand.New(rand.NewPCG(1, 2))
	heights := map[string]int64{}
	for round := range 40 {
		fork := random.Int64N(20)
		standing, err := s.Standing(ctx, h, map[string]int64{Payment: fork})
		require.NoError(t, err)
		got, want := map[string]int64{}, maps.Clone(heights)
		for _, a := range standing {
			got[a.GetTxid()] = a.GetHeight()
		}
		maps.DeleteFunc(want, func(_ string, height int64) bool { return height < fork })
		require.Equal(t, want, got)

		maps.DeleteFunc(heights, func(_ string, height int64) bool { return height >= fork })
		var wanted []*assayv1.Alert
		for tx := range 12 {
			if _, mined := heights[fmt.Sprint(tx)]; !mined && random.IntN(2) == 0 {
				a := &assayv1.Alert{Kind: Payment, Txid: new(fmt.Sprint(tx)), Height: new(fork + random.Int64N(5)), BlockHash: new(fmt.Sprint(round))}
				wanted, heights[a.GetTxid()] = append(wanted, a), a.GetHeight()
			}
		}
		require.NoError(t, s.Settle(ctx, h, standing, wanted, func(*assayv1.Alert) string { return "reorg" }))
		if round%15 == 14 {
			require.NoError(t, s.shelve(ctx, h))
		}
	}
	may := map[string][]string{"": {Raised}, Raised: {Moved, Retracted}, Moved: {Moved, Retracted}, Restored: {Moved, Retracted}, Retracted: {Restored}}
	latest, ids := map[string]*assayv1.Alert{}, map[string]bool{}
	require.NoError(t, s.After(ctx, h, 0, func(a *assayv1.Alert) bool {
		before := latest[a.GetAlertId()]
		latest[a.GetAlertId()], ids[a.GetId()] = a, true
		require.Contains(t, may[before.GetEvent()], a.GetEvent())
		require.Equal(t, before.GetRevision()+1, a.GetRevision())
		require.EqualValues(t, len(ids), a.GetSequence())
		return true
	}))
	require.EqualValues(t, h.Last(), len(ids))

	first := &Progress{Sequence: 3, Event: "of another log"}
	require.NoError(t, s.Resume(ctx, h, first))
	require.Zero(t, first.Sequence)
}

func TestAStaleOrNewerHeadIsRefused(t *testing.T) {
	s, ctx := open(t), t.Context()
	first, second := new(Head), new(Head)
	require.NoError(t, s.Commit(ctx, first))
	require.ErrorIs(t, s.Commit(ctx, second), ErrOvertaken)
	_, err := s.kv.PutString(ctx, headKey, `{"format":2}`)
	require.NoError(t, err)
	_, err = s.Head(ctx)
	require.ErrorContains(t, err, "upgrade Assay")
}

// Stored alerts are matched by this id, so a new one would raise them all anew.
func TestAnAlertsIDNeverChanges(t *testing.T) {
	a := &assayv1.Alert{WatchId: "w", Kind: Payment, Address: new("address"), Txid: new("txid"), Height: new(int64(1))}
	require.Equal(t, "a5d40e78ba2ed8b68b02bf68e", IDOf(a))
}
