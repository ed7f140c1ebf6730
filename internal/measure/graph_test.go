package measure

import (
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"
)

// randomEdges keeps four edges in five within a group of 50. Some repeat, and some are loops.
func randomEdges(seed uint64, nodes, count int) (edges []edge, weights []float32) {
	random := rand.New(rand.NewPCG(seed, 0))
	for range count {
		from, to := random.IntN(nodes), random.IntN(nodes)
		if random.IntN(5) > 0 {
			to = min(from/50*50+to%50, nodes-1)
		}
		edges, weights = append(edges, edge{int32(from), int32(to)}), append(weights, random.Float32())
	}
	return edges, weights
}

func TestAGraphListsItsEdgesInOrder(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	const nodes = 101
	edges, _ := randomEdges(1, nodes, 300)
	out, in := make([][]int32, nodes), make([][]int32, nodes)
	for _, e := range edges {
		out[e.From], in[e.To] = append(out[e.From], e.To), append(in[e.To], e.From)
	}
	for _, threads := range []int{1, 2, 7} {
		runtime.GOMAXPROCS(threads)
		g := FromEdges(nodes, edges)
		for v := range int32(nodes) {
			require.Equal(t, out[v], append([]int32(nil), g.Out(v)...))
			require.Equal(t, in[v], append([]int32(nil), g.In(v)...))
		}
	}
	require.Panics(t, func() { FromEdges(2, []edge{{0, 2}}) })
}
