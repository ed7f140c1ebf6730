package chart

import (
	"fmt"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg/draw"
)

const maxLegend = 16

// legend stands to the right of the data, so that it hides none.
type legend struct {
	plot.Legend
	names int
}

func newLegend() *legend {
	l := &legend{Legend: plot.NewLegend()}
	l.Top, l.Left, l.Padding, l.YOffs = true, true, 4, -3*margin
	l.TextStyle.Font, l.TextStyle.Color = sans(10), ink
	return l
}

func (l *legend) add(name string, marks ...plot.Thumbnailer) {
	if name == "" {
		return
	}
	if l.names++; l.names <= maxLegend {
		l.Add(oneLine(name, maxName), marks...)
	}
}

// drawBeside returns the room that is left.
func (l *legend) drawBeside(page draw.Canvas) draw.Canvas {
	if l.names == 0 {
		return page
	}
	if l.names > maxLegend {
		l.Add(fmt.Sprintf("and %d more", l.names-maxLegend))
	}
	wide := l.Rectangle(page).Size().X
	l.Draw(draw.Crop(page, page.Size().X-wide, 0, 0, 0))
	return draw.Crop(page, 0, -wide-margin, 0, 0)
}
