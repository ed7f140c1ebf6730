package measure

import (
	"context"
	"encoding/json"
	"os"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

type measures struct {
	PageRank                                          []float32
	Components, Cores, Colours, Distances, Downstream []int32
	Triangles                                         []int64
}

func measureAll(t *testing.T, g *Graph, sources ...int32) measures {
	t.Helper()
	rank, change, err := PageRank(t.Context(), g)
	require.NoError(t, err)
	var changed float32
	for _, c := range change {
		changed += max(c, -c)
	}
	require.LessOrEqual(t, changed, float32(1.01*rankTolerance))
	return measures{rank, Components(g), Cores(g), Colours(g), Distances(g, sources), Downstream(g, sources), Triangles(g)}
}

// bench/peers/measures_reference.py makes the file.
func TestMeasuresAgreeWithIgraph(t *testing.T) {
	data, err := os.ReadFile("testdata/igraph.json")
	require.NoError(t, err)
	var cases []struct {
		measures
		Name       string
		Nodes      int
		Edges      [][2]int32
		Sources    []int32
		Modularity float64
	}
	require.NoError(t, json.Unmarshal(data, &cases))
	require.NotEmpty(t, cases)
	for _, c := range cases {
		var edges []edge
		for _, e := range c.Edges {
			edges = append(edges, edge{e[0], e[1]})
		}
		simple := Simple(c.Nodes, edges[:9], edges[9:])
		for _, g := range []*Graph{FromEdges(c.Nodes, edges), simple} {
			got := measureAll(t, g, c.Sources...)
			require.InEpsilonSlice(t, c.PageRank, got.PageRank, 1e-4, c.Name)
			got.PageRank = c.PageRank
			require.Equal(t, c.measures, got, c.Name)
		}
		_, modularity, err := Louvain(t.Context(), simple, 1)
		require.NoError(t, err)
		require.Greater(t, modularity, c.Modularity-0.02, c.Name)
	}
}

func TestMeasuresOfALargeGraphKeepTheirLawsOnAnyThreads(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	const nodes = 40_000 // more than one wave of PageRank
	edges, _ := randomEdges(2, nodes, 3*nodes)
	g := Simple(nodes, edges)
	m := measureAll(t, g, 5, 5, 999)
	for _, threads := range []int{2, 7} {
		runtime.GOMAXPROCS(threads)
		require.Equal(t, m, measureAll(t, FromEdges(nodes, edges), 5, 999))
	}
	var stranded float64
	for v := range int32(nodes) {
		if len(g.Out(v)) == 0 {
			stranded += float64(m.PageRank[v])
		}
	}
	for v := range int32(nodes) {
		rank, inCore, corners := (1-Damping+Damping*stranded)/nodes, int32(0), int64(0)
		for _, u := range g.In(v) {
			rank += Damping * float64(m.PageRank[u]) / float64(len(g.Out(u)))
		}
		for _, u := range g.Neighbours(v) {
			if m.Colours[u] == m.Colours[v] || m.Components[u] != m.Components[v] || m.Distances[u] > m.Distances[v]+1 {
				t.Fatalf("neighbours %d and %d", u, v)
			}
			if m.Cores[u] >= m.Cores[v] {
				inCore++
			}
			for _, w := range g.Neighbours(u) {
				if w < u && slices.Contains(g.Neighbours(v), w) {
					corners++
				}
			}
		}
		require.InEpsilon(t, rank, m.PageRank[v], 1e-3) // the tolerance is on the sum, so one small rank may be further off
		require.GreaterOrEqual(t, inCore, m.Cores[v])
		require.Equal(t, corners, m.Triangles[v])
	}
}

func TestGraphsWithoutEdgesAndALargeClique(t *testing.T) {
	require.Empty(t, measureAll(t, Simple[edge](0)).Cores)
	zeros := []int32{0, 0}
	require.Equal(t, measures{[]float32{0.5, 0.5}, []int32{0, 1}, zeros, zeros, []int32{-1, 0}, []int32{-1, 0}, []int64{0, 0}},
		measureAll(t, FromEdges(2, []edge{{1, 1}}), 1))

	const nodes = 300
	var edges []edge
	for v := range int32(nodes) {
		for u := range v {
			edges = append(edges, edge{u, v})
		}
	}
	m := measureAll(t, Simple(nodes, edges))
	require.Equal(t, singletons(nodes), m.Colours)
	require.Equal(t, slices.Repeat([]int32{nodes - 1}, nodes), m.Cores)
	require.Equal(t, slices.Repeat([]int64{(nodes - 1) * (nodes - 2) / 2}, nodes), m.Triangles)

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, _, err := PageRank(ctx, Simple(nodes, edges))
	require.ErrorIs(t, err, context.Canceled)
}
