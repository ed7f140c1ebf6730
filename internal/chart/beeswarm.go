package chart

import (
	"fmt"
	"image/color"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"
)

// maxBees bounds a swarm's points, and so the size of a file.
const maxBees = 1000

// Beeswarm has a row for each feature, the first at the top.
type Beeswarm []Swarm

// Swarm has a point for each explained row, or for 1,000 evenly spaced ones.
type Swarm struct {
	Name string
	// Effects place the points. One that is not finite is left out.
	Effects []float64
	// Values are the feature's own. Their ranks colour the points, and a NaN is grey.
	Values []float64
}

func (b Beeswarm) addTo(p *plot.Plot, key *legend) error {
	names, low, high := make([]string, len(b)), 0.0, 0.0
	for i, s := range b {
		if names[i] = s.Name; len(s.Effects) != len(s.Values) {
			return fmt.Errorf("swarm %q has %d effects and %d values", s.Name, len(s.Effects), len(s.Values))
		}
		for _, effect := range s.Effects {
			if finite(effect) {
				low, high = min(low, effect), max(high, effect)
			}
		}
	}
	p.Add(uprights(), &plotter.Line{XYs: plotter.XYs{{Y: -0.5}, {Y: float64(len(b)) - 0.5}}, LineStyle: draw.LineStyle{Color: muted, Width: 0.8}})
	for i, s := range b {
		p.Add(s.bees(float64(i), (high-low)/120))
	}
	for i, name := range []string{"High value", "Middle", "Low value"} {
		key.add(name, &plotter.Scatter{GlyphStyle: dot(ranked(1-float64(i)/2), 3)})
	}
	if slices.ContainsFunc(b, func(s Swarm) bool { return slices.ContainsFunc(s.Values, math.IsNaN) }) {
		key.add("Missing", &plotter.Scatter{GlyphStyle: dot(muted, 3)})
	}
	p.X.Min, p.X.Max = low, high
	listFeatures(&p.Y, names)
	return nil
}

// bees piles up the points that fall in one cell of the axis, to either side of the row in turn.
func (s Swarm) bees(row, cell float64) *plotter.Scatter {
	known := slices.DeleteFunc(slices.Clone(s.Values), math.IsNaN)
	slices.Sort(known)
	var (
		points  plotter.XYs
		shades  []color.Color
		tallest float64
	)
	piles, count := map[float64]int{}, min(len(s.Effects), maxBees)
	for i := range count {
		effect, value := s.Effects[i*len(s.Effects)/count], s.Values[i*len(s.Effects)/count]
		if !finite(effect) {
			continue
		}
		pile := math.Round(effect / max(cell, math.SmallestNonzeroFloat64))
		piles[pile]++
		offset := float64(piles[pile] / 2 * (piles[pile]%2*2 - 1))
		points, tallest = append(points, plotter.XY{X: effect, Y: offset}), max(tallest, -offset)
		if math.IsNaN(value) {
			shades = append(shades, muted)
			continue
		}
		// Equal values share the middle of their ranks.
		below, upTo := sort.SearchFloat64s(known, value), sort.Search(len(known), func(j int) bool { return known[j] > value })
		shades = append(shades, ranked(float64(below+upTo)/float64(2*len(known))))
	}
	for i := range points {
		points[i].Y = row + points[i].Y*0.38/max(tallest, 5)
	}
	return &plotter.Scatter{XYs: points, GlyphStyleFunc: func(i int) draw.GlyphStyle { return dot(shades[i], 1.5) }}
}

// ranked goes from blue at 0 through purple to red at 1, and so is never grey.
func ranked(rank float64) color.Color {
	middle := rgb(0x9a5fb0)
	if rank < 0.5 {
		return blend(colours[0], middle, 2*rank)
	}
	return blend(middle, colours[1], 2*rank-1)
}
