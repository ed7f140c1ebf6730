package explain

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/services/trainer/dataset"
)

func TestTheFeaturesWorkFallsAtAHub(t *testing.T) {
	t.Parallel()
	for messages, want := range map[int][2]int{0: {2000, 16}, 300: {2000, 16}, 600: {1000, 16}, 3000: {660, 4}, 15_000: {660, 2}, 1 << 30: {660, 2}} {
		samples, background := afford(2000, 16, 165, messages)
		require.Equal(t, want, [2]int{samples, background}, messages)
	}
	four := dataset.Matrix{Rows: 4, Cols: 1, Data: []float32{0, 1, 2, 3}}
	require.Equal(t, four, evenly(four, 4))
	require.Equal(t, []float32{1, 3}, evenly(four, 2).Data)
}

func TestUnreadEdgesAreThoseThatCouldReachTheRow(t *testing.T) {
	t.Parallel()
	g := dataset.Graph{Edges: []dataset.Edge{{From: 1, To: 0}, {From: 1, To: 2}, {From: 3, To: 2}}, Outside: []int32{1, 10, 100, 1000}}
	for hops, want := range []int64{0, 1, 11, 111} {
		require.Equal(t, want, unread(g, hops))
	}
	require.Zero(t, unread(dataset.Graph{Edges: g.Edges}, 3))
}
