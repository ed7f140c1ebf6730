package web

import (
	"cmp"
	"fmt"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/assay-btc/assay/internal/words"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/gateway/canvas"
	"github.com/assay-btc/assay/services/gateway/web/picture"
)

// A printed drawing runs down the page, with at most this many nodes abreast, and in all.
const printedAbreast, printedNodes = 4, 48

// outline picks what fits a page: the nodes that matter most, each with the way
// by which most of its taint came, and lays copies of them out anew.
func outline(c *assayv1.Case) (nodes []*assayv1.DrawnNode, edges []*assayv1.DrawnEdge) {
	d := c.GetDrawing()
	byID, source := map[string]*assayv1.DrawnNode{}, map[string]*assayv1.DrawnEdge{}
	for _, n := range d.GetNodes() {
		byID[n.Id] = n
	}
	// ends gives an edge's nodes in the order of its strand.
	ends := func(e *assayv1.DrawnEdge) (near, far string) {
		if d.Strands[e.Strand].Backward {
			return e.To, e.From
		}
		return e.From, e.To
	}
	for _, e := range d.GetEdges() {
		if _, far := ends(e); source[far] == nil || source[far].Strand == e.Strand && source[far].TaintSat < e.TaintSat {
			source[far] = e
		}
	}
	shown, abreast := map[string]bool{}, map[int32]int{}
	for _, n := range byWeight(c) {
		var way []*assayv1.DrawnNode
		for n != nil && !shown[n.Id] && !slices.Contains(way, n) && len(way) <= printedNodes {
			way = append(way, n)
			if e := source[n.Id]; e != nil && n.Id != d.Strands[0].Start {
				near, _ := ends(e)
				n = byID[near]
			}
		}
		if len(shown)+len(way) > printedNodes || slices.ContainsFunc(way, func(n *assayv1.DrawnNode) bool { return abreast[n.Column] == printedAbreast }) {
			continue
		}
		for _, n := range slices.Backward(way) {
			shown[n.Id], nodes = true, append(nodes, proto.CloneOf(n))
			abreast[n.Column]++
		}
	}
	edges = slices.DeleteFunc(slices.Clone(d.GetEdges()), func(e *assayv1.DrawnEdge) bool { return !shown[e.From] || !shown[e.To] })
	canvas.Level(nodes, edges)
	return nodes, edges
}

// byWeight puts first the starts and picks, then nodes with notes, then the labelled ones and mixers, each by taint.
func byWeight(c *assayv1.Case) []*assayv1.DrawnNode {
	weights := map[string]int{}
	for _, n := range c.GetDrawing().GetNodes() {
		if len(n.Labels) > 0 || n.Kind == canvas.Mixer {
			weights[n.Id] = 1
		}
		if weights[n.Id] > 0 && slices.ContainsFunc(n.Marks, func(m *assayv1.Mark) bool { return c.Drawing.Strands[m.Strand].PickedAt != nil }) {
			weights[n.Id] = 2
		}
	}
	for _, note := range c.GetNodeNotes() {
		weights[note.Node] = 3
	}
	for _, s := range c.GetDrawing().GetStrands() {
		weights[s.Start] = 4
	}
	return slices.SortedStableFunc(slices.Values(c.GetDrawing().GetNodes()), func(a, b *assayv1.DrawnNode) int {
		return cmp.Or(weights[b.Id]-weights[a.Id], cmp.Compare(canvas.Taint(b), canvas.Taint(a)))
	})
}

// casePicture turns columns into rows, with the nodes of each close together.
func casePicture(nodes []*assayv1.DrawnNode, edges []*assayv1.DrawnEdge, strands []*assayv1.Strand) *picture.Picture {
	const across, down = picture.BoxWidth + 12, picture.BoxHeight + 40
	slices.SortStableFunc(nodes, func(a, b *assayv1.DrawnNode) int { return cmp.Or(cmp.Compare(a.Column, b.Column), cmp.Compare(a.Row, b.Row)) })
	abreast, byID := map[int32]int{}, map[string]*picture.Box{}
	for _, n := range nodes {
		abreast[n.Column]++
	}
	var boxes []*picture.Box
	for first, y := 0, 0.0; first < len(nodes); y += down {
		row := nodes[first:][:abreast[nodes[first].Column]]
		for i, n := range row {
			byID[n.Id] = &picture.Box{Name: n.Name, Detail: n.Detail, Tip: n.Id, Class: n.Tone, X: (float64(i) - float64(len(row))/2) * across, Y: y}
			boxes = append(boxes, byID[n.Id])
		}
		first += len(row)
	}
	var flows []picture.Flow
	for _, e := range edges {
		f := picture.Flow{From: byID[e.From], To: byID[e.To], Value: e.TaintSat, Text: words.ShortBTC(e.TaintSat)}
		if e.Guess {
			f.Class = "guessed"
		} else if !strands[e.Strand].Backward {
			f.Class = "tainted"
		}
		if e.TaintSat == 0 {
			f.Text = "a guess"
		}
		// Where strands overlap, the first one's amount stands.
		if !slices.ContainsFunc(flows, func(o picture.Flow) bool { return o.From == f.From && o.To == f.To }) {
			flows = append(flows, f)
		}
	}
	p := picture.Placed("The traced funds, flowing down the page", boxes, flows)
	for i := range p.Lines {
		l := &p.Lines[i]
		x0, y0, x1, y1 := l.From.X+picture.BoxWidth/2, l.From.Y+picture.BoxHeight, l.To.X+picture.BoxWidth/2, l.To.Y
		l.X, l.Y, l.Width = (x0+x1)/2, (y0+y1)/2, max(1.5, l.Width/3)
		l.Curve = fmt.Sprintf("M%g %gC%g %g %g %g %g %g", x0, y0, x0, l.Y, x1, l.Y, x1, y1)
	}
	return p
}
