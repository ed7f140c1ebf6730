package canvas

import (
	"cmp"
	"math"
	"slices"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// Layout puts each node in a column after all that pay it, and level with its neighbours as far as there is room.
func Layout(nodes []*assayv1.DrawnNode, edges []*assayv1.DrawnEdge) {
	setColumns(nodes, edges)
	Level(nodes, edges)
}

func index(nodes []*node) map[string]*node {
	byID := make(map[string]*node, len(nodes))
	for _, n := range nodes {
		byID[n.Id] = n
	}
	return byID
}

// Level sets the rows of nodes that have their columns. Where nothing else decides, more taint lies higher.
func Level(nodes []*assayv1.DrawnNode, edges []*assayv1.DrawnEdge) {
	byID := index(nodes)
	before, after := Neighbours(edges)
	var columns [][]*node
	for _, n := range slices.SortedStableFunc(slices.Values(nodes), func(a, b *node) int { return cmp.Compare(Taint(b), Taint(a)) }) {
		for int(n.Column) >= len(columns) {
			columns = append(columns, nil)
		}
		columns[n.Column], n.Row = append(columns[n.Column], n), 0
	}
	// level moves a column's nodes to the middle of their neighbours on one side. Only the first passes reorder them.
	level := func(column []*node, side map[string][]string, reorder bool) {
		for _, n := range column {
			if others := side[n.Id]; len(others) > 0 {
				n.Row = 0
				for _, id := range others {
					n.Row += byID[id].Row / float64(len(others))
				}
			}
		}
		if reorder {
			slices.SortStableFunc(column, func(a, b *node) int { return cmp.Compare(a.Row, b.Row) })
		}
		spread(column)
	}
	for pass := range 2 {
		for _, column := range columns {
			level(column, before, true)
		}
		for _, column := range slices.Backward(columns) {
			level(column, after, pass == 0)
		}
	}
	for _, column := range columns {
		level(column, before, true)
	}
	for _, n := range nodes {
		n.Row = math.Floor(8*n.Row+1e-6) / 8
	}
}

func setColumns(nodes []*node, edges []*edge) {
	byID := index(nodes)
	before, after := Neighbours(edges)
	var order []*node // each after all that pay it
	seen := map[*node]bool{}
	var visit func(*node)
	visit = func(n *node) {
		if seen[n] {
			return
		}
		seen[n], n.Column = true, 0
		for _, id := range before[n.Id] {
			visit(byID[id])
			n.Column = max(n.Column, byID[id].Column+1)
		}
		order = append(order, n)
	}
	for _, n := range nodes {
		visit(n)
	}
	// A node that pays no fewer than pay it moves up to them, which shortens the edges of a trace backward.
	for _, n := range slices.Backward(order) {
		if next := after[n.Id]; len(next) >= max(1, len(before[n.Id])) {
			nearest := slices.MinFunc(next, func(a, b string) int { return cmp.Compare(byID[a].Column, byID[b].Column) })
			n.Column = max(n.Column, byID[nearest].Column-1)
		}
	}
}

// spread moves nodes, in their order, the least that leaves them a row apart.
// Those that crowd each other become a block, which is centred on where they wanted to be.
func spread(column []*node) {
	type block struct{ sum, size float64 }
	var blocks []block
	for i, n := range column {
		b := block{n.Row - float64(i), 1}
		for last := len(blocks) - 1; last >= 0 && blocks[last].sum/blocks[last].size > b.sum/b.size; last-- {
			b, blocks = block{b.sum + blocks[last].sum, b.size + blocks[last].size}, blocks[:last]
		}
		blocks = append(blocks, b)
	}
	i := 0
	for _, b := range blocks {
		for range int(b.size) {
			column[i].Row = b.sum/b.size + float64(i)
			i++
		}
	}
}
