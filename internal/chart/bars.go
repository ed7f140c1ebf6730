package chart

import (
	"math"
	"slices"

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

// listAlong gives an axis a unit of room for each name.
func listAlong(axis *plot.Axis, names []string) {
	axis.Min, axis.Max = -0.5, float64(max(len(names), 1))-0.5
	axis.Tick.Marker, axis.Tick.Length, axis.Width = named(names), 0, 0
}

func listDown(axis *plot.Axis, names []string) {
	listAlong(axis, names)
	axis.Scale = plot.InvertedScale{Normalizer: plot.LinearScale{}}
}

// listFeatures takes longer names, and cuts one in the middle, since its end may be a value.
func listFeatures(axis *plot.Axis, names []string) {
	const most = 44
	listDown(axis, names)
	ticks := named(names)
	for i, tick := range ticks {
		name := []rune(oneLine(names[int(tick.Value)], math.MaxInt))
		if len(name) > most {
			name = slices.Concat(name[:most/2-1], []rune("…"), name[len(name)-most/2:])
		}
		ticks[i].Label = string(name) + " "
	}
	axis.Tick.Marker = ticks
}
