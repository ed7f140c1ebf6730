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
	upright := grid()
	upright.Horizontal.Color = nil
	p.Add(upright)
	names := make([]string, len(bars))
	for i, bar := range bars {
		if names[i] = bar.Name; !finite(bar.Value) {
			continue
		}
		colour, top, bottom := colours[0], float64(i)-0.35, float64(i)+0.35
		if bar.Value < 0 {
			colour = colours[1]
		}
		corners := plotter.XYs{{X: 0, Y: top}, {X: bar.Value, Y: top}, {X: bar.Value, Y: bottom}, {X: 0, Y: bottom}}
		p.Add(&plotter.Polygon{XYs: []plotter.XYs{corners}, Color: colour})
	}
	listDown(&p.Y, names)
	return nil
}

// listAlong gives an axis a unit of room for each name.
func listAlong(axis *plot.Axis, names []string) {
	axis.Min, axis.Max = -0.5, float64(max(len(names), 1))-0.5
	axis.Tick.Marker, axis.Tick.Length, axis.Width = named(names), 0, 0
}

func listDown(axis *plot.Axis, names []string) {
	listAlong(axis, names)
	axis.Scale = plot.InvertedScale{Normalizer: plot.LinearScale{}}
}
