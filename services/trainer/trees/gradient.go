package trees

import (
	"context"
	"math"
)

const (
	// minCurvature is the least that a leaf must have.
	minCurvature = 1e-3
	// maxStep bounds a leaf's value before the learning rate. A rare class's
	// first steps would overshoot without it.
	maxStep = 5
	// fewRows are never sampled.
	fewRows = 4096
)

// pair is a gradient in its upper half and a curvature in its lower, in units
// that keep any sum over a tree's rows within them. So one addition sums both,
// exactly and in any order.
type pair int64

func (p pair) gradient() float64 { return float64(int64(p) >> 32) }
func (p pair) curvature() int64  { return int64(uint32(p)) }

// histogram sums pairs by group, column and bin.
type histogram [][groupSize][256]pair

// gradient grows a boosted tree: a Newton step on one class's score.
type gradient struct {
	*grower
	crew  *crew
	class int
	rows  []int32
	tried []bool // by column
	pairs []pair // by row
	// The pairs have perGradient and perCurvature units to 1.
	perGradient, perCurvature float64

	gathered []pair
	found    [][2]split // by group
	free     []histogram
	made     []histogram
}

func (t *trainer) newGradient() *gradient {
	return &gradient{
		grower: t.newGrower(), tried: make([]bool, len(t.columns)), found: make([][2]split, len(t.groups)),
		pairs: make([]pair, len(t.y)), gathered: make([]pair, len(t.y)),
	}
}

// tree is given each row's probability of the class.
func (g *gradient) tree(ctx context.Context, number, class int, p []float32, threads int) Tree {
	g.begin(number)
	clear(g.tried)
	for i := range g.columnsTried() {
		g.tried[g.drawColumn(i)] = true
	}
	g.class, g.free = class, append(g.free[:0], g.made...)
	g.sample(p)
	g.crew = newCrew(min(threads, len(g.groups), 1+len(g.rows)/512))
	defer g.crew.dismiss()
	return g.grow(ctx, g, g.rows)
}

// sample sets the rows and their pairs. A row is kept with a chance in
// proportion to its gradient, and weighs the more for it, so that sums stay
// unbiased while rows that are already well fitted cost little.
func (g *gradient) sample(p []float32) {
	derive := func(row int) (slope, curvature float64) {
		w, p := g.weights[g.y[row]], float64(p[row])
		return w * (p - float64(one(int(g.y[row]) == g.class))), w * p * (1 - p)
	}
	total := 1e-30
	for row := range p {
		slope, _ := derive(row)
		total += math.Abs(slope)
	}
	// A kept row's slope is at least floor.
	floor := 0.0
	if g.RowShare < 1 && len(p) > fewRows {
		floor = total / max(g.RowShare*float64(len(p)), fewRows)
	}
	// The kept slopes sum to under total+floor, and no curvature is above its
	// slope. That leaves room for rounding each of maxRows up.
	g.perGradient = (1 << 30) / (total + floor)
	g.perCurvature = 2 * g.perGradient
	g.rows = g.rows[:0]
	due := g.random.Float64() * floor
	for row := range p {
		slope, curvature := derive(row)
		if size := math.Abs(slope); size < floor {
			if due -= size; due >= 0 {
				continue
			}
			due += floor
			slope, curvature = slope*floor/size, curvature*floor/size
		}
		g.pairs[row] = pair(math.RoundToEven(slope*g.perGradient))<<32 + pair(curvature*g.perCurvature) + 1
		g.rows = append(g.rows, int32(row))
	}
}

// gather copies some rows' pairs side by side, and sums them.
func (g *gradient) gather(rows []int32) (sum pair) {
	for i, row := range rows {
		g.gathered[i] = g.pairs[row]
		sum += g.pairs[row]
	}
	return sum
}

func (g *gradient) finish(leaf *bud, terms []Term) []Term {
	sum := g.gather(leaf.rows)
	step := -sum.gradient() / g.perGradient / (float64(sum.curvature())/g.perCurvature + max(g.L2, 1e-9))
	return append(terms, Term{int32(g.class), float32(g.LearningRate * min(max(step, -maxStep), maxStep))})
}

// search sums the smaller child's histogram. The other's is what that leaves of the parent's.
func (g *gradient) search(parent *bud, buds ...*bud) {
	if parent != nil && len(buds[0].rows) > len(buds[1].rows) {
		buds[0], buds[1] = buds[1], buds[0]
	}
	if len(buds[len(buds)-1].rows) < 2*g.MinRows {
		return
	}
	if len(g.free) == 0 {
		g.made = append(g.made, make(histogram, len(g.groups)))
		g.free = append(g.free, g.made[len(g.made)-1])
	}
	small := buds[0]
	small.histogram, g.free = g.free[len(g.free)-1], g.free[:len(g.free)-1]
	small.sum = g.gather(small.rows)
	if parent != nil {
		buds[1].histogram, buds[1].sum = parent.histogram, parent.sum-small.sum
	}
	g.crew.each(len(g.groups), func(group int) {
		sums := &small.histogram[group]
		accumulate(sums, g.groups[group], small.rows, g.gathered)
		g.found[group] = [2]split{}
		for i := range min(groupSize, len(g.columns)-group*groupSize) {
			column := group*groupSize + i
			if !g.tried[column] {
				continue
			}
			if parent != nil {
				subtract(&parent.histogram[group][i], &sums[i], len(g.columns[column].edges))
			}
			for j, b := range buds {
				g.try(b, column, &g.found[group][j])
			}
		}
	})
	for j, b := range buds {
		for _, found := range g.found {
			if found[j].gain > b.best.gain {
				b.best = found[j]
			}
		}
		if b.best.gain == 0 {
			g.free = append(g.free, b.histogram)
		}
	}
}

// try looks for a better split in a column.
func (g *gradient) try(b *bud, column int, best *split) {
	if len(b.rows) < 2*g.MinRows {
		return
	}
	all := &b.histogram[column/groupSize][column%groupSize]
	sums, missing := all[:len(g.columns[column].edges)], all[missingBin]
	// Histograms count no rows, so MinRows stands for their share of the curvature.
	least := max(b.sum.curvature()*int64(g.MinRows)/int64(len(b.rows)), int64(min(minCurvature*g.perCurvature, 1<<32)), 1)
	l2, scale := g.L2*g.perCurvature, g.perCurvature/g.perGradient/g.perGradient
	before := b.sum.gradient() * b.sum.gradient() / (float64(b.sum.curvature()) + l2)
	for _, start := range []pair{0, missing}[:1+one(missing != 0)] {
		bin, left, score := scan(sums, start, b.sum, least, l2, (before+best.gain/scale)*(1+1e-9))
		if bin < 0 {
			continue
		}
		next := bin + 1
		for next < len(sums) && sums[next] == 0 {
			next++
		}
		*best = split{(score - before) * scale, column, uint8((bin + next - 1) / 2), start != 0}
		if next == len(sums) {
			best.bin = uint8(next - 1)
		}
		if missing == 0 {
			best.missingLeft = 2*left.curvature() > b.sum.curvature()
		}
	}
}
