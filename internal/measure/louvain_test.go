package measure

import (
	"context"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"
)

// modularityOf is the definition, from the edges alone.
func modularityOf(edges []edge, weights []float32, community []int32) (q float64) {
	var sum, inside float64
	total := map[int32]float64{}
	for i, e := range edges {
		w := float64(weights[i])
		sum += w
		total[community[e.From]] += w
		total[community[e.To]] += w
		if community[e.From] == community[e.To] {
			inside += w
		}
	}
	for _, t := range total {
		q -= t * t / (4 * sum * sum)
	}
	return q + inside/sum
}

func TestLouvainFindsCliquesInARing(t *testing.T) {
	t.Parallel()
	const cliques, size = 8, 6
	var edges []edge
	var want []int32
	for v := range int32(cliques * size) {
		want = append(want, v/size)
		for u := v / size * size; u < v; u++ {
			edges = append(edges, edge{u, v})
		}
		if v%size == 0 {
			edges = append(edges, edge{v, (v + size + 1) % (cliques * size)})
		}
	}
	for seed := range uint64(5) {
		community, q, err := Louvain(t.Context(), FromEdges(cliques*size, edges), seed)
		require.NoError(t, err)
		require.Equal(t, want, community)
		require.InDelta(t, 15.0/16-1.0/cliques, q, 1e-12)
	}
}

func TestLouvainDoesAsWellAsThePlantedGroups(t *testing.T) {
	t.Parallel()
	for seed := range uint64(10) {
		nodes := 100 + 150*int(seed)
		edges, weights := randomEdges(seed, nodes, 10*nodes)
		community, q, err := Louvain(t.Context(), FromWeighted(nodes, edges, weights), seed)
		require.NoError(t, err)
		require.InDelta(t, modularityOf(edges, weights, community), q, 1e-9)
		for v := range community {
			community[v] = int32(v / 50)
		}
		require.GreaterOrEqual(t, q, modularityOf(edges, weights, community)-0.005)
	}
}

func TestLouvainIsTheSameForAnyThreads(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	const nodes = 20_000
	edges, weights := randomEdges(1, nodes, 3*nodes)
	run := func(threads int, seed uint64) []any {
		runtime.GOMAXPROCS(threads)
		community, q, err := Louvain(t.Context(), FromWeighted(nodes, edges, weights), seed)
		require.NoError(t, err)
		return []any{community, q}
	}
	want := run(1, 5)
	require.Equal(t, want, run(2, 5))
	require.Equal(t, want, run(7, 5))
	require.NotEqual(t, want, run(2, 6))
}

func TestLouvainOfTinyGraphs(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		edges []edge
		want  []int32
	}{{nil, []int32{}}, {nil, []int32{0, 1}}, {[]edge{{0, 0}}, []int32{0, 1}}, {[]edge{{2, 0}}, []int32{0, 1, 0}}} {
		community, q, err := Louvain(t.Context(), FromEdges(len(c.want), c.edges), 1)
		require.NoError(t, err)
		require.Equal(t, c.want, community)
		require.Zero(t, q)
	}
}

func TestLouvainStops(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, _, err := Louvain(ctx, FromEdges(2, []edge{{0, 1}}), 1)
	require.ErrorIs(t, err, context.Canceled)
}
