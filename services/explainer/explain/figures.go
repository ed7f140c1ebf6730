package explain

import (
	"fmt"
	"math"
	"slices"

	"github.com/assay-btc/assay/internal/chart"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// How many of the largest values the figures have.
const (
	drawnSteps = 12
	drawnBars  = 15
	drawnLinks = 24
)

// Figures draws an explanation: a waterfall and, if it has edges, their bars and their neighbourhood.
func Figures(why *assayv1.Explanation) []chart.Figure {
	of := fmt.Sprintf(" of %s, model %s", Short(why.GetId()), why.GetModel())
	fall := chart.Waterfall{Base: why.GetFeatures().GetBase()}
	for i, v := range why.GetFeatures().GetValues() {
		if i < drawnSteps {
			fall.Steps = append(fall.Steps, chart.Bar{Name: v.GetName() + " = " + Number(v.FeatureValue), Value: v.GetValue()})
			continue
		}
		if i == drawnSteps {
			fall.Steps = append(fall.Steps, chart.Bar{Name: "all others"})
		}
		fall.Steps[drawnSteps].Value += v.GetValue()
	}
	figures := []chart.Figure{{Name: "waterfall", Title: "The score" + of, X: chart.Axis{Label: "score"}, Marks: fall}}
	edges := why.GetEdges().GetValues()
	if len(edges) == 0 {
		return figures
	}
	var bars chart.Bars
	for _, e := range edges[:min(len(edges), drawnBars)] {
		bars = append(bars, chart.Bar{Name: Short(e.GetFrom()) + " → " + Short(e.GetTo()), Value: e.GetValue()})
	}
	return append(figures,
		chart.Figure{Name: "edges", Title: "The edges" + of, X: chart.Axis{Label: "adds to the score"}, Marks: bars},
		chart.Figure{Name: "neighbourhood", Title: "The neighbourhood" + of, Marks: neighbourhood(why.GetId(), joined(why.GetId(), edges))})
}

// joined takes the largest edge that leads to a node in the picture, again and again. So each has a path to the focus.
func joined(focus string, edges []*assayv1.EdgeValue) (drawn []*assayv1.EdgeValue) {
	shown, left := map[string]bool{focus: true}, slices.Clone(edges)
	for len(drawn) < drawnLinks {
		i := slices.IndexFunc(left, func(e *assayv1.EdgeValue) bool { return shown[e.GetTo()] })
		if i < 0 {
			break
		}
		shown[left[i].GetFrom()], drawn = true, append(drawn, left[i])
		left = slices.Delete(left, i, i+1)
	}
	return drawn
}

func neighbourhood(focus string, edges []*assayv1.EdgeValue) (n chart.Network) {
	numbers := map[string]int{}
	node := func(id string) int {
		if _, ok := numbers[id]; !ok {
			numbers[id], n.Nodes = len(n.Nodes), append(n.Nodes, chart.NetworkNode{Label: Short(id), Focus: id == focus})
		}
		return numbers[id]
	}
	node(focus)
	for _, e := range edges {
		n.Links = append(n.Links, chart.NetworkLink{From: node(e.GetFrom()), To: node(e.GetTo()), Weight: e.GetValue()})
	}
	return n
}

// SummaryFigures draws a model's importances and its beeswarm.
func SummaryFigures(s *assayv1.ModelExplanation) []chart.Figure {
	var bars chart.Bars
	var swarms chart.Beeswarm
	for _, f := range s.GetFeatures()[:min(len(s.GetFeatures()), drawnBars)] {
		swarm := chart.Swarm{Name: f.GetName()}
		for _, p := range f.GetPoints() {
			own := math.NaN()
			if p.FeatureValue != nil {
				own = p.GetFeatureValue()
			}
			swarm.Effects, swarm.Values = append(swarm.Effects, p.GetValue()), append(swarm.Values, own)
		}
		bars, swarms = append(bars, chart.Bar{Name: f.GetName(), Value: f.GetImportance()}), append(swarms, swarm)
	}
	title := fmt.Sprintf("What moves model %s, over %d test rows", s.GetModel(), s.GetRows())
	return []chart.Figure{
		{Name: "importance", Title: title, X: chart.Axis{Label: "mean size of what it adds to a score"}, Marks: bars},
		{Name: "beeswarm", Title: title, X: chart.Axis{Label: "adds to the score"}, Marks: swarms},
	}
}
