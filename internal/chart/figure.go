// Package chart draws figures in one style, whose colours suit colour-blind readers.
package chart

import (
	"bytes"
	"fmt"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"
)

// Formats are those that Render takes.
var Formats = []string{"svg", "png"}

const (
	width, height = 7 * vg.Inch, 4.8 * vg.Inch
	margin        = 10 // points
	dotsPerInch   = 144
)

// Figure is drawn only when it is rendered.
type Figure struct {
	// Name is fit for a file, without its extension.
	Name, Title string
	X, Y        Axis
	Marks       Marks
}

// Axis fits the data, unless Max is above Min.
type Axis struct {
	Label    string
	Min, Max float64
	// Whole puts ticks on whole numbers alone, and Bare leaves them out.
	Whole, Bare bool
}

// Marks is a kind of figure with its data: Lines, Scatter, Bars, HeatMap, Waterfall, Beeswarm or Network.
type Marks interface {
	addTo(*plot.Plot, *legend) error
}

// Render gives the bytes of an SVG or PNG file.
func (f Figure) Render(format string) ([]byte, error) {
	var canvas vg.CanvasWriterTo
	switch strings.ToLower(format) {
	case "svg":
		canvas = vgsvg.New(width, height)
	case "png":
		canvas = vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(dotsPerInch))}
	default:
		return nil, fmt.Errorf("a figure's format is svg or png, not %q", format)
	}
	p, key := styled(f), newLegend()
	if f.Marks != nil {
		if err := f.Marks.addTo(p, key); err != nil {
			return nil, fmt.Errorf("drawing %s: %w", f.Name, err)
		}
	}
	f.X.bound(&p.X)
	f.Y.bound(&p.Y)
	page := draw.New(canvas)
	page.SetColor(paper)
	page.Fill(page.Path())
	p.Draw(key.drawBeside(draw.Crop(page, margin, -2*margin, margin, -margin)))
	var file bytes.Buffer
	_, err := canvas.WriteTo(&file)
	return file.Bytes(), err
}

func (a Axis) bound(axis *plot.Axis) {
	if a.Max > a.Min {
		axis.Min, axis.Max = a.Min, a.Max
	}
}
