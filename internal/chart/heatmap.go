package chart

import (
	"fmt"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// HeatMap shades cells from white to blue. The first row is at the top.
type HeatMap struct {
	Rows, Columns []string
	// Values are by row. A cell that is not finite is grey.
	Values [][]float64
	// Min and Max are the ends of the scale, which fits the values unless Max is above Min.
	Min, Max float64
	// Text, if not nil, is written in the cells when they all have room for it.
	Text func(row, column int) string
}

func (h HeatMap) addTo(p *plot.Plot, key *legend) error {
	if len(h.Values) != len(h.Rows) || slices.ContainsFunc(h.Values, func(row []float64) bool { return len(row) != len(h.Columns) }) {
		return fmt.Errorf("a heat map of %d rows and %d columns needs a value for each cell", len(h.Rows), len(h.Columns))
	}
	if h.Max <= h.Min {
		values := slices.DeleteFunc(slices.Concat(h.Values...), func(v float64) bool { return !finite(v) })
		if len(values) > 0 {
			h.Min, h.Max = slices.Min(values), slices.Max(values)
		}
		if h.Max <= h.Min {
			h.Max = h.Min + max(1, math.Abs(h.Min))
		}
	}
	for _, tick := range slices.Backward(Axis{}.ticks(h.Min, h.Max)) {
		key.add(tick.Label, &plotter.Polygon{Color: h.shade(tick.Value), LineStyle: draw.LineStyle{Color: rule, Width: 0.5}})
	}
	p.Add(cells(h))
	listDown(&p.Y, h.Rows)
	listAlong(&p.X, h.Columns)
	ticks := named(h.Columns)
	if slices.ContainsFunc(ticks, func(t plot.Tick) bool { return p.X.Tick.Label.Width(t.Label) > width/2/vg.Length(len(ticks)) }) {
		p.X.Tick.Label.Rotation, p.X.Tick.Label.XAlign, p.X.Tick.Label.YAlign = math.Pi/2, text.XRight, text.YCenter
	}
	return nil
}

func (h HeatMap) depth(v float64) float64 { return min(max((v-h.Min)/(h.Max-h.Min), 0), 1) }

func (h HeatMap) shade(v float64) color.Color {
	if !finite(v) {
		return rule
	}
	return blend(rgb(0xf7fbff), rgb(0x005294), h.depth(v))
}

type cells HeatMap

func (h cells) Plot(c draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&c)
	// The palest shade goes under all, which keeps a large, sparse map's file small.
	fill := func(colour color.Color, left, top, right, bottom int) {
		l, t, r, b := x(float64(left)-0.5), y(float64(top)-0.5), x(float64(right)-0.5), y(float64(bottom)-0.5)
		c.FillPolygon(colour, []vg.Point{{X: l, Y: t}, {X: r, Y: t}, {X: r, Y: b}, {X: l, Y: b}})
	}
	fill(HeatMap(h).shade(h.Min), 0, 0, len(h.Columns), len(h.Rows))
	style, written := p.Y.Tick.Label, h.Text != nil
	style.XAlign, style.YAlign = text.XCenter, text.YCenter
	for i, row := range h.Values {
		for j, v := range row {
			if v != h.Min {
				fill(HeatMap(h).shade(v), j, i, j+1, i+1)
			}
			written = written && style.Width(oneLine(h.Text(i, j), maxName)) < x(1)-x(0) && style.Font.Size < y(0)-y(1)
		}
	}
	if !written {
		return
	}
	for i, row := range h.Values {
		for j, v := range row {
			if style.Color = ink; finite(v) && HeatMap(h).depth(v) > 0.65 {
				style.Color = paper
			}
			c.FillText(style, vg.Point{X: x(float64(j)), Y: y(float64(i))}, oneLine(h.Text(i, j), maxName))
		}
	}
}
