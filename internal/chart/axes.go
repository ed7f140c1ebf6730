package chart

import (
	"math"
	"slices"

	"github.com/dustin/go-humanize"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
)

// maxNamed is the most names on an axis.
const maxNamed = 24

// ticks lie 1, 2 or 5 times a power of ten apart.
func (a Axis) ticks(low, high float64) (ticks []plot.Tick) {
	const most = 7
	least := (high - low) / most
	if a.Bare || least <= 0 || math.IsInf(least, 0) {
		return nil
	}
	if a.Whole {
		least = max(least, 1)
	}
	digits := -math.Floor(math.Log10(least))
	unit, multiple := math.Pow(10, -digits), 10.0
	for _, m := range []float64{5, 2, 1} {
		if m*unit >= least {
			multiple = m
		}
	}
	for i := range most + 1 {
		n := (math.Ceil(low/unit/multiple-1e-9) + float64(i)) * multiple
		value := n * math.Pow(10, -min(digits, 0)) / math.Pow(10, max(digits, 0))
		if value <= high+unit*1e-9 {
			ticks = append(ticks, plot.Tick{Value: min(max(value, low), high), Label: humanize.Commaf(value)})
		}
	}
	return ticks
}

// named ticks lie at 0, 1 and so on. Where there are too many to read, some are left out.
func named(names []string) (ticks plot.ConstantTicks) {
	for i := 0; i < len(names); i += (len(names)-1)/maxNamed + 1 {
		ticks = append(ticks, plot.Tick{Value: float64(i), Label: oneLine(names[i], maxName) + " "})
	}
	return ticks
}

func grid() *plotter.Grid {
	g := plotter.NewGrid()
	g.Vertical.Color, g.Horizontal.Color = rule, rule
	return g
}

func uprights() *plotter.Grid {
	g := grid()
	g.Horizontal.Color = nil
	return g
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
