package chart

import (
	"image/color"
	"math"
	"strings"
	"unicode"

	"github.com/dustin/go-humanize"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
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

// maxNamed is the most names on an axis.
const maxNamed = 24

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

func finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }
