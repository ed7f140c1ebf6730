package chart

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Network draws nodes in rings, by their distance from the focus. It reads well up to about 40.
type Network struct {
	Nodes []NetworkNode
	Links []NetworkLink
}

// NetworkNode is in the middle if it is the first with Focus.
type NetworkNode struct {
	Label string
	Focus bool
}

// NetworkLink is an arrow between two indexes of Nodes. Its width shows the size
// of its weight, and its colour the sign. A link from a node to itself is left out.
type NetworkLink struct {
	From, To int
	Weight   float64
}

const nodeRadius = 4

type web struct {
	Network
	places   []place
	heaviest float64
}

func (n Network) addTo(p *plot.Plot, key *legend) error {
	w := web{Network: Network{Nodes: n.Nodes}}
	for _, link := range n.Links {
		if min(link.From, link.To) < 0 || max(link.From, link.To) >= len(n.Nodes) {
			return fmt.Errorf("a network of %d nodes has no link from %d to %d", len(n.Nodes), link.From, link.To)
		}
		if !finite(link.Weight) {
			link.Weight = 0
		}
		if link.From != link.To {
			w.Links, w.heaviest = append(w.Links, link), max(w.heaviest, math.Abs(link.Weight))
		}
	}
	slices.SortStableFunc(w.Links, func(a, b NetworkLink) int { return cmp.Compare(math.Abs(a.Weight), math.Abs(b.Weight)) })
	if w.heaviest > 0 {
		for _, share := range []float64{1, 0.25, -0.25, -1} {
			key.add(change(share*w.heaviest), &plotter.Line{LineStyle: w.stroke(share * w.heaviest)})
		}
	}
	w.places = w.rings()
	p.Add(w)
	p.HideAxes()
	return nil
}

func (w web) stroke(weight float64) draw.LineStyle {
	if weight == 0 {
		return draw.LineStyle{Color: muted, Width: 0.5}
	}
	share := math.Abs(weight) / w.heaviest
	return draw.LineStyle{Color: blend(paper, signed(weight), min(0.45+2*share, 1)), Width: vg.Length(0.6 + 3.4*share)}
}

func (w web) Plot(c draw.Canvas, p *plot.Plot) {
	style := p.Y.Tick.Label
	style.Font, style.XAlign, style.YAlign = sans(8), text.XCenter, text.YCenter
	var widest vg.Length
	for _, node := range w.Nodes {
		widest = max(widest, style.Width(oneLine(node.Label, maxName)))
	}
	reach, points := c.Size().Scale(0.5).Sub(vg.Point{X: widest + 2*nodeRadius, Y: 26}), make([]vg.Point, len(w.Nodes))
	var taken []vg.Rectangle
	for i, at := range w.places {
		sin, cos := math.Sincos(at.angle)
		points[i] = c.Center().Add(vg.Point{X: reach.X * vg.Length(at.radius*cos), Y: reach.Y * vg.Length(at.radius*sin)})
		taken = append(taken, around(points[i], vg.Point{X: nodeRadius, Y: nodeRadius}))
	}
	for _, link := range w.Links {
		arrow(c, w.stroke(link.Weight), points[link.From], points[link.To])
	}
	for i, node := range w.Nodes {
		mark := dot(muted, nodeRadius-1)
		if node.Focus {
			mark = dot(ink, nodeRadius+1)
		}
		c.DrawGlyph(mark, points[i])
		if label := oneLine(node.Label, maxName); label != "" {
			box := w.room(c, i, points, vg.Point{X: style.Width(label)/2 + 1, Y: style.Font.Size/2 + 0.5}, taken)
			taken = append(taken, box)
			c.SetColor(veil)
			c.Fill(box.Path())
			c.FillText(style, box.Min.Add(box.Size().Scale(0.5)), label)
		}
	}
}

func around(middle, half vg.Point) vg.Rectangle {
	return vg.Rectangle{Min: middle.Sub(half), Max: middle.Add(half)}
}

// room finds where a node's label hides least, and prefers a place that is near and outward.
func (w web) room(c draw.Canvas, node int, points []vg.Point, half vg.Point, taken []vg.Rectangle) (best vg.Rectangle) {
	least, tries := math.Inf(1), 48 // 16 directions at each distance
	if w.Nodes[node].Focus {
		tries = 32 // any farther, its label would seem to be a neighbour's
	}
	for try := range tries {
		turn, gap := float64(try%16-8)*math.Pi/8, vg.Length(nodeRadius+2+try/16*8)
		sin, cos := math.Sincos(w.places[node].angle + turn)
		x, y := vg.Length(min(max(2*cos, -1), 1)), vg.Length(min(max(1.5*sin, -1), 1))
		box := around(points[node].Add(vg.Point{X: x * (half.X + gap), Y: y * (half.Y + gap)}), half)
		cost := math.Abs(turn) + float64(gap)
		if !c.Contains(box.Min) || !c.Contains(box.Max) {
			cost += 1000
		}
		for _, other := range taken {
			wide, tall := min(box.Max.X, other.Max.X)-max(box.Min.X, other.Min.X), min(box.Max.Y, other.Max.Y)-max(box.Min.Y, other.Min.Y)
			cost += 3 * float64(max(wide, 0)*max(tall, 0))
		}
		for _, link := range w.Links {
			if crosses(box, points[link.From], points[link.To]) {
				cost += 4 + 6*float64(w.stroke(link.Weight).Width)
			}
		}
		if cost < least {
			best, least = box, cost
		}
	}
	return best
}

// crosses allows for an arrow's width.
func crosses(box vg.Rectangle, from, to vg.Point) bool {
	area := draw.Crop(draw.Canvas{Rectangle: box}, -3, 3, -3, 3)
	return len(area.ClipLinesXY([]vg.Point{from, to})) > 0
}

// arrow keeps to its right, so that one in the other direction has room.
func arrow(c draw.Canvas, stroke draw.LineStyle, from, to vg.Point) {
	way := to.Sub(from)
	length := vg.Length(math.Hypot(float64(way.X), float64(way.Y)))
	if length == 0 {
		return
	}
	way = way.Scale(1 / length)
	side, head := vg.Point{X: way.Y, Y: -way.X}, 4+1.5*stroke.Width
	shift, gap := side.Scale(stroke.Width/2+0.8), min(max(nodeRadius+2, length/8), length/3)
	tip := to.Sub(way.Scale(gap)).Add(shift)
	neck := tip.Sub(way.Scale(head))
	c.StrokeLines(stroke, []vg.Point{from.Add(way.Scale(nodeRadius + 2)).Add(shift), neck.Add(way)})
	c.FillPolygon(stroke.Color, []vg.Point{tip, neck.Add(side.Scale(head * 0.45)), neck.Sub(side.Scale(head * 0.45))})
}
