package addresses

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/measure"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/graphs"
)

// graphColumns are in the order in which measures.rows writes them.
var graphColumns = []column{
	{name: "pagerank", phrase: "its PageRank, as a multiple of the mean"},
	{name: "pagerank_change", phrase: "the last change in its PageRank"},
	{name: "component_size", phrase: "the addresses that payments connect it to"},
	{name: "core", phrase: "its core number"},
	{name: "neighbour_core_min", phrase: "the lowest core number among its neighbours"},
	{name: "neighbour_core_max", phrase: "the highest core number among its neighbours"},
	{name: "triangles", phrase: "the triangles of payments that it is in"},
	{name: "colour_share", phrase: "the share of the addresses that have its colour"},
	{name: "hub_distance", phrase: "its distance from the address of highest PageRank"},
	{name: "in_neighbours", phrase: "the neighbours that pay it"},
	{name: "out_neighbours", phrase: "the neighbours that it pays"},
}

// measures is those of every address of one graph.
type measures struct {
	*graphs.Graph
	rank, change                              []float32
	componentSize, colourSize, core, distance []int32
	triangles                                 []int64
}

func measureAll(ctx context.Context, v *graph.View) (*measures, error) {
	g, err := graphs.Build(ctx, v, graphs.Addresses, v.From(), v.Height(), 0)
	if err != nil {
		return nil, fmt.Errorf("the %s features need the whole graph, and the other groups do not: %w", Graph, err)
	}
	m := &measures{Graph: g}
	if m.rank, m.change, err = measure.PageRank(ctx, g.Graph); err != nil || len(g.Keys) == 0 {
		return m, err
	}
	own := m.rank[:len(g.Keys)]
	m.distance = measure.Distances(g.Graph, []int32{int32(slices.Index(own, slices.Max(own)))})
	m.componentSize, m.colourSize = sizes(measure.Components(g.Graph)[:len(own)]), sizes(measure.Colours(g.Graph)[:len(own)])
	m.core, m.triangles = measure.Cores(g.Graph), measure.Triangles(g.Graph)
	return m, ctx.Err()
}

// sizes replaces each number by how often it occurs.
func sizes(numbers []int32) []int32 {
	counts := make([]int32, slices.Max(numbers)+1)
	for _, n := range numbers {
		counts[n]++
	}
	for i, n := range numbers {
		numbers[i] = counts[n]
	}
	return numbers
}

func (m *measures) rows(addresses []schema.Pos) dataset.Matrix {
	unknown, nodes := float32(math.NaN()), float32(m.Nodes())
	x := dataset.Matrix{Rows: len(addresses), Cols: len(graphColumns), Data: slices.Repeat([]float32{unknown}, len(addresses)*len(graphColumns))}
	for row, a := range addresses {
		n, ok := m.Node(a)
		if !ok {
			continue
		}
		var cores series
		for _, other := range m.Neighbours(n) {
			cores.add(float64(m.core[other]))
		}
		distance := float32(m.distance[n])
		if distance < 0 {
			distance = unknown
		}
		copy(x.Row(row), []float32{
			m.rank[n] * nodes, m.change[n] * nodes, float32(m.componentSize[n]), float32(m.core[n]), float32(cores.least()), float32(cores.most()),
			float32(m.triangles[n]), float32(m.colourSize[n]) / float32(len(m.Keys)), distance, float32(len(m.In(n))), float32(len(m.Out(n))),
		})
	}
	return x
}
