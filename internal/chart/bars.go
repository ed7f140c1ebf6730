package chart

import (
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
)

// Bar has no length if its value is not finite.
type Bar struct {
	Name  string
	Value float64
}

// Bars lie across the figure, the first at the top. Negative ones have a colour of their own.
type Bars []Bar

func (bars Bars) addTo(p *plot.Plot, _ *legend) error {
	p.Add(uprights())
	names := make([]string, len(bars))
	for i, bar := range bars {
		if names[i] = bar.Name; !finite(bar.Value) {
			continue
		}
		top, bottom := float64(i)-0.35, float64(i)+0.35
		corners := plotter.XYs{{X: 0, Y: top}, {X: bar.Value, Y: top}, {X: bar.Value, Y: bottom}, {X: 0, Y: bottom}}
		p.Add(&plotter.Polygon{XYs: []plotter.XYs{corners}, Color: signed(bar.Value)})
	}
	listDown(&p.Y, names)
	return nil
}
