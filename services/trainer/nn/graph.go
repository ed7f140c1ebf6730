package nn

import (
	"math"
	"slices"

	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/nn/kernel"
)

// Adjacency has a graph's edges both ways and a loop on each node, grouped by the node that receives.
type Adjacency struct {
	starts   []int32 // of each node's edges, the first of which is its loop
	to, from []int32
	opposite []int32   // the same edge the other way
	norm     []float32 // 1/√(the product of the ends' degrees)
}

// NewAdjacency needs every edge to be within the nodes. An edge from a node to itself adds nothing to its loop.
func NewAdjacency(nodes int, g dataset.Graph) *Adjacency {
	starts := make([]int32, nodes+1)
	for _, e := range g.Edges {
		if e.From != e.To {
			starts[e.From+1]++
			starts[e.To+1]++
		}
	}
	inverseRoot := make([]float32, nodes)
	for i := range nodes {
		degree := float64(starts[i+1] + 1)
		if g.Outside != nil {
			degree += float64(g.Outside[i])
		}
		inverseRoot[i] = float32(1 / math.Sqrt(degree))
		starts[i+1] += starts[i] + 1
	}
	n, next := starts[nodes], slices.Clone(starts)
	a := &Adjacency{starts, make([]int32, n), make([]int32, n), make([]int32, n), make([]float32, n)}
	place := func(to, from int32) {
		e := next[to]
		a.to[e], a.from[e], a.opposite[e], a.norm[e] = to, from, next[from], inverseRoot[to]*inverseRoot[from]
	}
	for i := range int32(nodes) {
		place(i, i)
		next[i]++
	}
	for _, e := range g.Edges {
		if e.From != e.To {
			place(e.To, e.From)
			place(e.From, e.To)
			next[e.To]++
			next[e.From]++
		}
	}
	return a
}

// into gives the edges into a block of nodes, and their range.
func (a *Adjacency) into(from, to, heads, cols int) (edges kernel.Edges, first, end int) {
	first, end = int(a.starts[from]), int(a.starts[to])
	return kernel.Edges{To: a.to[first:end], From: a.from[first:end], Heads: heads, Width: cols / heads}, first, end
}

// Convolve is a GCN's sum over each node's neighbours, finished. It uses x up,
// which must have no activation.
func (t *Tape) Convolve(x *Value, a *Adjacency, f Finish) *Value {
	sum := func(dst, src dataset.Matrix, f Finish) {
		t.each(dst.Rows, func(_ *worker, from, to int) {
			edges, first, end := a.into(from, to, 1, dst.Cols)
			f.start(block(dst, from, to))
			edges.Carry(dst.Data, src.Data, a.norm[first:end])
			f.Activation.Apply(block(dst, from, to))
		})
	}
	y := t.result(x.Rows, x.Cols)
	sum(y.Matrix, x.Matrix, f)
	t.Drop(x)
	t.record(y, func(dy dataset.Matrix) {
		if f != (Finish{}) {
			t.give(f.Bias, t.each(y.Rows, func(w *worker, from, to int) { f.back(w, dy, y.Matrix, from, to) }, y.Cols)[0])
		}
		sum(y.Matrix, dy, Finish{}) // the sum is its own transpose
		t.give(x, t.successor(y).Data)
		t.release(dy.Data)
	})
	return y
}
