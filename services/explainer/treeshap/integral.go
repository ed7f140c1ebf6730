package treeshap

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/integrate/quad"

	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/trees"
)

// Let each column be present with chance t. A row then reaches a leaf with a
// chance that has a factor for each column on the way: (1-t)·share, plus t if the
// row passes all of that column's splits. A Shapley value is the integral, over t
// from 0 to 1, of the prediction's derivative by that column's chance. With d
// distinct columns on the way this is a polynomial of degree d-1, which d/2
// Gauss-Legendre points integrate exactly. The chances are products of positive
// numbers, so depth costs no accuracy.
//
// One pass down a tree multiplies the factors, and one pass up sums the leaves and
// credits each split with the change that it makes to its column's logarithmic derivative.

// points holds a number for each of the four values of t that a pass takes.
type points struct{ a, b, c, d float64 }

func (p points) times(q points) points { return points{p.a * q.a, p.b * q.b, p.c * q.c, p.d * q.d} }
func (p points) plus(q points) points  { return points{p.a + q.a, p.b + q.b, p.c + q.c, p.d + q.d} }
func (p points) sum() float64          { return (p.a + p.b) + (p.c + p.d) }

// A row's turn at a split is to the left or the right, or lost if it has failed an earlier split on the column.
const lost, left, right = 0, 1, 2

// effect is what a turn means for each side of a split.
type effect struct{ factor, credit [2][4]float64 }

// step is a split, as a pass needs it.
type step struct {
	place, column int32
	turns         [3]effect
}

// rule is the points and the weights of a quadrature.
type rule struct{ at, weights []float64 }

// worker holds a thread's buffers.
type worker struct {
	layout
	model  *trees.Model
	rules  map[int]rule
	turns  []uint8 // by row and split
	passes []uint8 // by place: 1 if the row passes all the splits above on its parent's column
	steps  []step
	reach  []points // by place
}

func newWorker(m *trees.Model) *worker {
	return &worker{model: m, rules: map[int]rule{}, layout: layout{latest: make([]int32, m.Columns), share: slices.Repeat([]float64{1}, m.Columns)}}
}

func resized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// explain gives the values of a class's score. It stops early if ctx ends.
func (w *worker) explain(ctx context.Context, x dataset.Matrix, class int) [][]float64 {
	values, memory := make([][]float64, x.Rows), make([]float64, x.Rows*x.Cols)
	for row := range values {
		values[row] = memory[row*x.Cols:][:x.Cols:x.Cols]
	}
	for i := 0; i < len(w.model.Trees) && ctx.Err() == nil; i++ {
		t := &w.model.Trees[i]
		if !slices.ContainsFunc(t.Terms, func(term trees.Term) bool { return int(term.Class) == class }) {
			continue
		}
		w.set(t, class)
		n := len(w.splits)
		w.turns, w.passes = resized(w.turns, x.Rows*n), resized(w.passes, 2*n+1)
		w.steps, w.reach = resized(w.steps, n), resized(w.reach, 2*n+1)
		for row := range values {
			w.route(x.Row(row), w.turns[row*n:][:n])
		}
		for r := w.rule((w.longest + 7) / 8 * 4); len(r.at) > 0; r = (rule{r.at[4:], r.weights[4:]}) {
			w.tabulate(r)
			for row, into := range values {
				w.pass(w.turns[row*n:][:n], into)
			}
		}
	}
	return values
}

func (w *worker) rule(size int) rule {
	r, known := w.rules[size]
	if !known && size > 0 {
		r = rule{make([]float64, size), make([]float64, size)}
		quad.Legendre{}.FixedLocations(r.at, r.weights, 0, 1)
		w.rules[size] = r
	}
	return r
}

// route finds a row's turn at every split, without a branch that could be mispredicted.
func (w *worker) route(row []float32, turns []uint8) {
	passes := w.passes
	passes[0] = 1
	for i := range turns {
		s := &w.splits[i]
		v, live := row[s.node.Column], passes[s.earlier]
		toLeft := live & (one(v <= s.node.Threshold) | one(v != v)&one(s.node.MissingLeft))
		passes[2*i+1], passes[2*i+2], turns[i] = toLeft, live^toLeft, right*live-toLeft
	}
}

func one(b bool) uint8 {
	if b {
		return 1
	}
	return 0
}

// tabulate sets the steps for a rule's first four points.
func (w *worker) tabulate(r rule) {
	at, weights := [4]float64(r.at), [4]float64(r.weights)
	var failed [4]float64
	for q, t := range at {
		failed[q] = -1 / (1 - t)
	}
	for i := range w.splits {
		s, to := &w.splits[i], &w.steps[i]
		to.place, to.column = s.place, s.node.Column
		var undo [4]float64
		for q, t := range &at {
			undo[q] = 1 / (s.share*(1-t) + t)
		}
		for side := range 2 {
			part, worth, taken, other := s.parts[side], s.worth[side], &to.turns[left+side], &to.turns[right-side]
			for q, t := range &at {
				share, before := s.share*part, (1-s.share)*undo[q]
				absent := share * (1 - t)
				to.turns[lost].factor[side][q] = part * worth
				taken.factor[side][q] = (absent + t) * undo[q] * worth
				taken.credit[side][q] = weights[q] * ((1-share)/(absent+t) - before)
				other.factor[side][q] = absent * undo[q] * worth
				other.credit[side][q] = weights[q] * (failed[q] - before)
			}
		}
	}
}

func load(v *[4]float64) points { return points{v[0], v[1], v[2], v[3]} }

// pass adds four points' part of a tree's values.
func (w *worker) pass(turns []uint8, values []float64) {
	steps, reach := w.steps[:len(turns)], w.reach
	reach[0] = points{1, 1, 1, 1}
	for i, turn := range turns {
		s := &steps[i]
		here, e, sides := reach[s.place], &s.turns[turn], (*[2]points)(reach[2*i+1:])
		sides[0] = here.times(load(&e.factor[0]))
		sides[1] = here.times(load(&e.factor[1]))
	}
	for i := len(turns) - 1; i >= 0; i-- {
		s := &steps[i]
		e, sides := &s.turns[turns[i]], (*[2]points)(reach[2*i+1:])
		l, r := sides[0], sides[1]
		credit := l.times(load(&e.credit[0])).plus(r.times(load(&e.credit[1]))).sum()
		reach[s.place] = l.plus(r)
		values[s.column] += credit
	}
}
