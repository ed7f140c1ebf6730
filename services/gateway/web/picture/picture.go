// Package picture lays out boxes and the flows between them. It gives only
// geometry and text, which a template turns into SVG for a page or a report.
package picture

import (
	"fmt"
	"math"
)

// The size of a box, and the room round it.
const (
	BoxWidth           = 184
	BoxHeight          = 44
	columnGap, rowGap  = 110, 10
	margin             = 8
	maxLetters         = 25
	thinnest, thickest = 1.5, 26
)

// Box is a transaction, an address or a group of them.
type Box struct {
	// Name and Detail are its two lines. Tip is the whole of what they shorten.
	Name, Detail, Tip string
	// Class is its colour: focus, illicit, mixer, service, folded, or none.
	Class string
	// Path is its page, if it has one.
	Path string
	// X and Y are its top left corner.
	X, Y float64
}

// Flow goes from the right of one box to the left of another.
type Flow struct {
	From, To *Box
	// Value sets its width.
	Value int64
	// Text is written at its middle.
	Text string
	// Class is tainted, guessed (dashed), or none.
	Class string
}

// Line is a Flow as drawn.
type Line struct {
	Flow
	Curve       string
	Width, X, Y float64
}

// Picture is the dot of the "picture" template.
type Picture struct {
	// Title says what it shows, for those who cannot see it.
	Title         string
	Width, Height float64
	Boxes         []*Box
	Lines         []Line
}

// Columns places each column's boxes one below the other, centred, and draws them. It skips empty columns.
func Columns(title string, columns [][]*Box, flows []Flow) *Picture {
	var boxes []*Box
	x := 0.0
	for _, column := range columns {
		for i, b := range column {
			b.X, b.Y = x, (float64(i)-float64(len(column))/2)*(BoxHeight+rowGap)
		}
		if boxes = append(boxes, column...); len(column) > 0 {
			x += BoxWidth + columnGap
		}
	}
	return Placed(title, boxes, flows)
}

// Placed draws boxes where they are, moved together to the top left corner.
func Placed(title string, boxes []*Box, flows []Flow) *Picture {
	p := &Picture{Title: title, Boxes: boxes}
	left, top := math.Inf(1), math.Inf(1)
	for _, b := range boxes {
		left, top = min(left, b.X), min(top, b.Y)
	}
	for _, b := range boxes {
		b.X, b.Y = math.Round(b.X-left)+margin, math.Round(b.Y-top)+margin
		b.Name, b.Detail = fit(b.Name), fit(b.Detail)
		p.Width, p.Height = max(p.Width, b.X+BoxWidth+margin), max(p.Height, b.Y+BoxHeight+margin)
	}
	most := int64(1)
	for _, f := range flows {
		most = max(most, f.Value)
	}
	for _, f := range flows {
		x0, y0, x1, y1 := f.From.X+BoxWidth, f.From.Y+BoxHeight/2, f.To.X, f.To.Y+BoxHeight/2
		if f.From.X == f.To.X && f.From.Y < f.To.Y { // down a column
			x0, y0, x1, y1 = f.From.X+BoxWidth/2, f.From.Y+BoxHeight, f.To.X+BoxWidth/2, f.To.Y
		}
		x := (x0 + x1) / 2
		p.Lines = append(p.Lines, Line{
			Flow: f, Curve: fmt.Sprintf("M%g %gC%g %g %g %g %g %g", x0, y0, x, y0, x, y1, x1, y1), X: x, Y: (y0 + y1) / 2,
			Width: math.Round(10*max(thinnest, thickest*float64(f.Value)/float64(most))) / 10,
		})
	}
	return p
}

func fit(text string) string {
	if r := []rune(text); len(r) > maxLetters {
		return string(r[:maxLetters-1]) + "…"
	}
	return text
}
