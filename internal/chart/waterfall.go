package chart

import (
	"fmt"
	"math"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// maxSteps leaves every row of a waterfall room for its name.
const maxSteps = maxNamed - 2

// Waterfall goes down from a base to a prediction, each step starting where the
// last ended. A step that is not finite has no length. The last row takes all
// the steps that have no room.
type Waterfall struct {
	Base  float64
	Steps Bars
}

// cascade has the level before each step, and the one after the last.
type cascade []float64

func (w Waterfall) addTo(p *plot.Plot, _ *legend) error {
	if !finite(w.Base) {
		return fmt.Errorf("a waterfall cannot start from %v", w.Base)
	}
	names, levels := []string{"Base"}, cascade{w.Base}
	for i, step := range w.Steps {
		if i < maxSteps {
			names, levels = append(names, step.Name), append(levels, levels[i])
		} else {
			names[maxSteps] = fmt.Sprintf("%d more", i-maxSteps+2)
		}
		if finite(step.Value) {
			levels[len(levels)-1] += step.Value
		}
	}
	p.Add(uprights(), levels)
	// The margins hold the numbers.
	room := (p.X.Max - p.X.Min) / 4
	p.X.Min, p.X.Max = p.X.Min-room, p.X.Max+room
	listFeatures(&p.Y, append(names, "Prediction"))
	return nil
}

func (levels cascade) DataRange() (xmin, xmax, ymin, ymax float64) {
	xmin, xmax = levels[0], levels[0]
	for _, level := range levels {
		xmin, xmax = min(xmin, level), max(xmax, level)
	}
	return xmin, xmax, 0, 0
}

func (levels cascade) Plot(c draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&c)
	at := func(level, row float64) vg.Point { return vg.Point{X: x(level), Y: y(row)} }
	write := func(level, row float64, before bool, label string) {
		style, gap := p.Y.Tick.Label, vg.Point{X: 5}
		if style.Font, style.XAlign, style.YAlign = sans(9), text.XLeft, text.YCenter; before {
			style.XAlign, gap = text.XRight, gap.Scale(-1)
		}
		c.FillText(style, at(level, row).Add(gap), label)
	}
	for i, level := range levels {
		row := float64(i)
		c.StrokeLines(draw.LineStyle{Color: muted, Width: 0.6}, []vg.Point{at(level, row), at(level, row+1)})
	}
	for i, to := range levels[1:] {
		from, top, bottom := levels[i], float64(i)+0.65, float64(i)+1.35
		c.FillPolygon(signed(to-from), []vg.Point{at(from, top), at(to, top), at(to, bottom), at(from, bottom)})
		write(to, float64(i+1), to < from, change(to-from))
	}
	for i, row := range []float64{0, float64(len(levels))} {
		level := levels[i*(len(levels)-1)]
		c.DrawGlyph(dot(ink, 3), at(level, row))
		write(level, row, false, number(level))
	}
}

// change is a number with its sign.
func change(v float64) string {
	if v > 0 {
		return "+" + number(v)
	}
	return number(v)
}

// number has three decimals, or two digits if it is too small for them.
func number(v float64) string {
	if size := math.Abs(v); size < 0.001 || size >= 1000 {
		return strconv.FormatFloat(v, 'g', 2, 64)
	}
	return strconv.FormatFloat(v, 'f', 3, 64)
}
