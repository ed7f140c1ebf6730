package trees

import (
	"context"
	"math/bits"
)

// gini grows the trees of a forest, or a single one, to lower the Gini impurity.
// Its histogram links each bin's filled cells, so a search costs no more with
// many classes than with two, and little in a small node.
type gini struct {
	*grower
	draws       []int32 // how often each row was drawn
	rows        []int32
	drawn       []draw    // for each of a node's rows
	whole, left []float64 // the weight of each class
	cells       []cell    // by class, then by bin
	heads       [256]int32
}

type draw struct{ cells, times int32 }

// cell counts a class's draws in a bin. Like a bin's head, next is a cell's
// index plus one, or 0 at the end.
type cell struct{ count, next int32 }

// side is the draws on one side of a split. Squares sums the squares of its classes' weights.
type side struct {
	count           int
	weight, squares float64
}

func (t *trainer) newGini() *gini {
	rows, classes := len(t.y), len(t.weights)
	return &gini{
		grower: t.newGrower(), draws: make([]int32, rows), drawn: make([]draw, rows),
		whole: make([]float64, classes), left: make([]float64, classes), cells: make([]cell, 256*classes),
	}
}

func (g *gini) tree(ctx context.Context, number int) Tree {
	g.begin(number)
	clear(g.draws)
	for row := range g.draws {
		if g.model.Kind == Forest {
			row = g.random.IntN(len(g.draws))
		}
		g.draws[row]++
	}
	g.rows = g.rows[:0]
	for row, times := range g.draws {
		if times > 0 {
			g.rows = append(g.rows, int32(row))
		}
	}
	t := g.grow(ctx, g, g.rows)
	g.route(t, 0, g.rows, func(_ *Node, rows []int32) int { return g.tally(rows).count })
	return t
}

// tally fills drawn and whole.
func (g *gini) tally(rows []int32) (all side) {
	clear(g.whole)
	for i, row := range rows {
		class, times := g.y[row], g.draws[row]
		g.drawn[i] = draw{class << 8, times}
		g.whole[class] += float64(times)
		all.count += int(times)
	}
	for class := range g.whole {
		g.whole[class] *= g.weights[class]
		all.weight += g.whole[class]
		all.squares += g.whole[class] * g.whole[class]
	}
	return all
}

func (g *gini) finish(leaf *bud, terms []Term) []Term {
	all := g.tally(leaf.rows)
	for class, weight := range g.whole {
		if value := float32(weight / all.weight / float64(g.Trees)); value > 0 {
			terms = append(terms, Term{int32(class), value})
		}
	}
	return terms
}

func (g *gini) search(_ *bud, buds ...*bud) {
	for _, b := range buds {
		all := g.tally(b.rows)
		if all.count < 2*g.MinRows || g.whole[g.y[b.rows[0]]] == all.weight {
			continue
		}
		// A column that is constant here does not count as tried.
		for i, left := 0, g.columnsTried(); i < len(g.order) && left > 0; i++ {
			left -= int(one(g.try(b, g.drawColumn(i), all)))
		}
	}
}

// try looks for a better split in a column, and says whether the column varies.
func (g *gini) try(b *bud, column int, all side) bool {
	var filled [4]uint64
	bins, cells, drawn := g.columns[column].bins, g.cells, g.drawn[:len(b.rows)]
	for i, row := range b.rows {
		bin := bins[row]
		at := drawn[i].cells + int32(bin)
		c := &cells[at]
		if c.count == 0 {
			c.next, g.heads[bin] = g.heads[bin], at+1
			filled[bin/64] |= 1 << (bin % 64)
		}
		c.count += drawn[i].times
	}
	var room [257]uint8
	order := room[1:1]
	for i, word := range filled {
		for ; word != 0; word &= word - 1 {
			order = append(order, uint8(i*64+bits.TrailingZeros64(word)))
		}
	}
	g.sweep(b, column, order, all)
	if g.heads[missingBin] != 0 {
		room[0] = missingBin
		g.sweep(b, column, room[:len(order)], all)
	}
	for _, bin := range order {
		for at := g.heads[bin]; at != 0; at = cells[at-1].next {
			cells[at-1].count = 0
		}
		g.heads[bin] = 0
	}
	return len(order) > 1
}

// sweep moves the filled bins to the left, one by one in some order.
func (g *gini) sweep(b *bud, column int, order []uint8, all side) {
	clear(g.left)
	left, right, before := side{}, all, all.squares/all.weight
	for i, bin := range order[:len(order)-1] {
		for at := g.heads[bin]; at != 0; {
			c, class := g.cells[at-1], (at-1)>>8
			moved, had := float64(c.count)*g.weights[class], g.left[class]
			left.count += int(c.count)
			left.weight += moved
			left.squares += moved * (2*had + moved)
			right.squares -= moved * (2*(g.whole[class]-had) - moved)
			g.left[class], at = had+moved, c.next
		}
		right.count, right.weight = all.count-left.count, all.weight-left.weight
		if bin == missingBin || min(left.count, right.count) < g.MinRows || right.weight <= 0 {
			continue
		}
		// A split that gains nothing yet may let its children gain, as with an exclusive or.
		gain := left.squares/left.weight + right.squares/right.weight - before
		if gain > b.best.gain || b.best.gain == 0 {
			b.best = split{max(gain, 1e-30), column, bin + (order[i+1]-1-bin)/2, order[0] == missingBin}
			if order[i+1] == missingBin {
				b.best.bin = uint8(len(g.columns[column].edges) - 1)
			}
			if g.heads[missingBin] == 0 {
				b.best.missingLeft = left.count > right.count
			}
		}
	}
}
