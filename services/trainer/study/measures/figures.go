package measures

import (
	"math"
	"slices"

	"github.com/assay-btc/assay/internal/chart"
	"github.com/assay-btc/assay/services/trainer/graphs"
)

func (m *measured) figures(of graphs.Kind) []chart.Figure {
	nodes := chart.Axis{Label: "log10 of the " + string(of) + " with at least that"}
	return []chart.Figure{
		{
			Name: "degrees", Title: "Degrees of the " + string(of), X: chart.Axis{Label: "log10 of the degree"}, Y: nodes,
			Marks: chart.Lines{tail("in", m.tally(m.inDegree), math.Log10), tail("out", m.tally(m.outDegree), math.Log10)},
		},
		{
			Name: "cores", Title: "Cores of the " + string(of), X: chart.Axis{Label: "core number", Whole: true}, Y: nodes,
			Marks: chart.Lines{tail("", m.tally(at(m.core)), func(k float64) float64 { return k })},
		},
	}
}

// tail has a point for each value above 0 that occurs, at the logarithm of the nodes that reach it.
func tail(name string, counts []int32, scale func(float64) float64) chart.Series {
	s, nodes := chart.Series{Name: name}, 0.0
	for value, count := range slices.Backward(counts) {
		if nodes += float64(count); count > 0 && value > 0 {
			s.X, s.Y = append(s.X, scale(float64(value))), append(s.Y, math.Log10(nodes))
		}
	}
	return s
}
