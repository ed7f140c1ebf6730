package measure

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func powerIteration(g *Graph) []float64 {
	n := float64(g.Nodes())
	rank := slices.Repeat([]float64{1 / n}, g.Nodes())
	for range 120 {
		next, left := make([]float64, len(rank)), 1.0
		for v, r := range rank {
			out := g.Out(int32(v))
			for _, u := range out {
				next[u] += Damping * r / float64(len(out))
				left -= Damping * r / float64(len(out))
			}
		}
		for v := range rank {
			rank[v] = next[v] + left/n
		}
	}
	return rank
}

// Chains, rings and stars are where passes that use their own results might swing or crawl.
func TestPageRankSettlesOnEveryShape(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 0))
	for _, n := range []int32{2, 3, 7, 600, 9000} {
		for name, head := range map[string]func(v int32) int32{
			"chain":      func(v int32) int32 { return min(v+1, n-1) },
			"chain back": func(v int32) int32 { return max(v-1, 0) },
			"ring back":  func(v int32) int32 { return (v + n - 1) % n },
			"trap":       func(v int32) int32 { return min(v+1, 2*n-3-v) },
			"star":       func(v int32) int32 { return 1 - min(v, 1) },
			"pairs":      func(v int32) int32 { return min(v^1, n-1) },
			"any":        func(int32) int32 { return random.Int32N(n) },
		} {
			var edges []edge
			for v := range n {
				edges = append(edges, edge{v, head(v)})
			}
			g, off := Simple(int(n), edges), 0.0
			got := measureAll(t, g).PageRank
			for v, want := range powerIteration(g) {
				off += math.Abs(want - float64(got[v]))
			}
			require.Less(t, off, 1e-5, "%s of %d", name, n)
		}
	}
}
