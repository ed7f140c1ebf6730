package chart

import (
	"image/color"
	"math"
	"strings"
	"unicode"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

var (
	paper, ink  = rgb(0xffffff), rgb(0x222222)
	muted, rule = rgb(0x999999), rgb(0xe6e6e6)
	// veil goes behind text that may lie on lines.
	veil = color.NRGBA{0xff, 0xff, 0xff, 0xd0}
	// colours are Okabe and Ito's, without the yellow that white paper hides.
	colours = []color.RGBA{rgb(0x0072b2), rgb(0xd55e00), rgb(0x009e73), rgb(0xe69f00), rgb(0xcc79a7), rgb(0x56b4e9), rgb(0x000000)}
	// shapes tell series apart without colour too.
	shapes = []draw.GlyphDrawer{draw.CircleGlyph{}, draw.PyramidGlyph{}, draw.BoxGlyph{}, draw.CrossGlyph{}, draw.RingGlyph{}}
)

// The most characters of a title, and of the name of a series, bar, row or column.
const maxTitle, maxName = 76, 28

func rgb(hex uint32) color.RGBA {
	return color.RGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 0xff}
}

func blend(from, to color.RGBA, way float64) color.RGBA {
	mix := func(from, to uint8) uint8 { return uint8(float64(from) + way*(float64(to)-float64(from))) }
	return color.RGBA{mix(from.R, to.R), mix(from.G, to.G), mix(from.B, to.B), 0xff}
}

func signed(v float64) color.RGBA {
	if v < 0 {
		return colours[1]
	}
	return colours[0]
}

func dot(colour color.Color, radius vg.Length) draw.GlyphStyle {
	return draw.GlyphStyle{Color: colour, Radius: radius, Shape: draw.CircleGlyph{}}
}

func sans(size vg.Length) font.Font {
	return font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}
}

// oneLine makes any text printable and short. The SVG writer escapes its markup.
func oneLine(text string, most int) string {
	runes := []rune(strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return ' '
	}, text))
	if len(runes) > most {
		runes = append(runes[:most-1], '…')
	}
	return string(runes)
}

func styled(f Figure) *plot.Plot {
	p := plot.New()
	p.Title.Text, p.Title.Padding = oneLine(f.Title, maxTitle), margin
	p.Title.TextStyle.Font, p.Title.TextStyle.Color = sans(13), ink
	for axis, a := range map[*plot.Axis]Axis{&p.X: f.X, &p.Y: f.Y} {
		axis.Label.Text, axis.Label.Padding = oneLine(a.Label, maxTitle), 6
		axis.Label.TextStyle.Font, axis.Label.TextStyle.Color = sans(11), ink
		axis.Tick.Label.Font, axis.Tick.Label.Color = sans(10), ink
		axis.Color, axis.Tick.Color, axis.Tick.Length, axis.Tick.Marker = muted, muted, 4, plot.TickerFunc(a.ticks)
	}
	return p
}

func finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }
