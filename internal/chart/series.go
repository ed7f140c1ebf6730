package chart

import (
	"fmt"
	"image/color"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A line of at most maxDotted points shows each.
const maxDotted = 60

// Series is some points. One that is not finite is left out, and breaks a line.
// The colour and shape follow from the series' place in its list.
type Series struct {
	// Name, if any, goes in the legend.
	Name string
	X, Y []float64
	// Muted is for a reference or a background: grey, behind the others, and dashed as a line.
	Muted bool
	// Smooth never shows a line's points.
	Smooth bool
}

// Lines joins each series' points.
type Lines []Series

// Scatter draws each series' points.
type Scatter []Series

func (all Lines) addTo(p *plot.Plot, key *legend) error   { return addSeries(p, key, all, true) }
func (all Scatter) addTo(p *plot.Plot, key *legend) error { return addSeries(p, key, all, false) }

func addSeries(p *plot.Plot, key *legend, all []Series, joined bool) error {
	behind, front := []plot.Plotter{grid()}, []plot.Plotter(nil)
	for i, s := range all {
		if len(s.X) != len(s.Y) {
			return fmt.Errorf("series %q has %d x values and %d y values", s.Name, len(s.X), len(s.Y))
		}
		colour, layer := color.Color(colours[i%len(colours)]), &front
		stroke := draw.LineStyle{Color: colour, Width: 1.6}
		if s.Muted {
			colour, layer = muted, &behind
			stroke = draw.LineStyle{Color: muted, Width: 1, Dashes: []vg.Length{4, 3}}
		}
		dots := &plotter.Scatter{GlyphStyle: draw.GlyphStyle{Color: colour, Radius: 2.2, Shape: shapes[i%len(shapes)]}}
		dotted := !joined || !s.Muted && !s.Smooth && len(s.X) <= maxDotted
		var sample []plot.Thumbnailer
		for _, stretch := range s.stretches() {
			if joined {
				*layer = append(*layer, &plotter.Line{XYs: stretch, LineStyle: stroke})
			}
			if dotted || len(stretch) == 1 {
				dots.XYs = append(dots.XYs, stretch...)
			}
		}
		if *layer = append(*layer, dots); joined {
			sample = append(sample, &plotter.Line{LineStyle: stroke})
		}
		if dotted {
			sample = append(sample, dots)
		}
		key.add(s.Name, sample...)
	}
	p.Add(append(behind, front...)...)
	return nil
}

// stretches are the runs of finite points.
func (s Series) stretches() (runs []plotter.XYs) {
	broken := true
	for i, x := range s.X {
		if !finite(x) || !finite(s.Y[i]) {
			broken = true
			continue
		}
		if broken {
			runs, broken = append(runs, nil), false
		}
		runs[len(runs)-1] = append(runs[len(runs)-1], plotter.XY{X: x, Y: s.Y[i]})
	}
	return runs
}
