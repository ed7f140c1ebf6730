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
// Only what the investigator has marked makes it longer than printedLevels, which fill a page.
const printedAbreast, printedNodes, printedLevels = 4, 48, 11

// The weights of nodes, by which they are picked for print.
const (
	weightLabelled = iota + 1
	weightGuessed
	weightNoted
	weightStart
)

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
	ranked, weights := byWeight(c)
	for _, n := range ranked {
		marked := weights[n.Id] >= weightGuessed
		var way []*assayv1.DrawnNode
		for n != nil && !shown[n.Id] && !slices.Contains(way, n) && len(way) <= printedNodes {
			way = append(way, n)
			if e := source[n.Id]; e != nil && n.Id != d.Strands[0].Start {
				near, _ := ends(e)
				n = byID[near]
			}
		}
		if marked && len(shown)+len(way) > printedNodes {
			way = way[:1]
		}
		levels := len(abreast)
		for _, n := range way {
			if _, used := abreast[n.Column]; !used {
				levels++
			}
		}
		if len(shown)+len(way) > printedNodes || !marked && levels > max(printedLevels, len(abreast)) ||
			slices.ContainsFunc(way, func(n *assayv1.DrawnNode) bool { return abreast[n.Column] == printedAbreast }) {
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
func byWeight(c *assayv1.Case) (ranked []*assayv1.DrawnNode, weights map[string]int) {
	weights = map[string]int{}
	for _, n := range c.GetDrawing().GetNodes() {
		if len(n.Labels) > 0 || n.Kind == canvas.Mixer {
			weights[n.Id] = weightLabelled
		}
		if weights[n.Id] > 0 && slices.ContainsFunc(n.Marks, func(m *assayv1.Mark) bool { return c.Drawing.Strands[m.Strand].PickedAt != nil }) {
			weights[n.Id] = weightGuessed
		}
	}
	for _, note := range c.GetNodeNotes() {
		weights[note.Node] = weightNoted
	}
	for _, s := range c.GetDrawing().GetStrands() {
		weights[s.Start] = weightStart
	}
	return slices.SortedStableFunc(slices.Values(c.GetDrawing().GetNodes()), func(a, b *assayv1.DrawnNode) int {
		return cmp.Or(weights[b.Id]-weights[a.Id], cmp.Compare(canvas.Taint(b), canvas.Taint(a)))
	}), weights
}

// casePicture turns columns into rows, with the nodes of each close together.
func casePicture(nodes []*assayv1.DrawnNode, edges []*assayv1.DrawnEdge, strands []*assayv1.Strand) *picture.Picture {
	const across, down = picture.BoxWidth + 12, picture.BoxHeight + 46
	slices.SortStableFunc(nodes, func(a, b *assayv1.DrawnNode) int {
		return cmp.Or(cmp.Compare(a.Column, b.Column), cmp.Compare(a.Row, b.Row))
	})
	abreast, byID := map[int32]int{}, map[string]*picture.Box{}
	for _, n := range nodes {
		abreast[n.Column]++
	}
	var boxes []*picture.Box
	outputs := map[*picture.Box]bool{}
	for first, y := 0, 0.0; first < len(nodes); y += down {
		row := nodes[first:][:abreast[nodes[first].Column]]
		for i, n := range row {
			byID[n.Id] = &picture.Box{Name: n.Name, Detail: n.Detail, Tip: n.Id, Class: n.Tone, X: (float64(i) - float64(len(row))/2) * across, Y: y}
			boxes, outputs[byID[n.Id]] = append(boxes, byID[n.Id]), n.Kind == canvas.Output || n.Kind == canvas.Fan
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
		flows = append(flows, f)
	}
	p := picture.Placed("The traced funds, flowing down the page", boxes, flows)
	taken := map[[2]float64]bool{}
	for i := range p.Lines {
		l := &p.Lines[i]
		x0, y0, x1, y1 := l.From.X+picture.BoxWidth/2, l.From.Y+picture.BoxHeight, l.To.X+picture.BoxWidth/2, l.To.Y
		// An amount stands beside its output, where the line runs straight. Where strands overlap, the first one's does.
		const straight = 20
		top, bottom := y0+straight, y1
		if l.X, l.Y = x0, y0+straight/2; outputs[l.To] {
			top, bottom, l.X, l.Y = y0, y1-straight, x1, y1-straight/2
		}
		middle := (top + bottom) / 2
		l.Curve, l.Width = fmt.Sprintf("M%g %gV%gC%g %g %g %g %g %gV%g", x0, y0, top, x0, middle, x1, middle, x1, bottom, y1), max(1.5, l.Width/4)
		if taken[[2]float64{l.X, l.Y}] {
			l.Text = ""
		}
		taken[[2]float64{l.X, l.Y}] = true
	}
	return p
}
