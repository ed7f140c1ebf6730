package nn

import (
	"math"

	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/nn/kernel"
)

// NegativeSlope is that of the leaky ReLU on attention scores.
const NegativeSlope = 0.2

// Attend is a GAT's weighted sum over each node's neighbours, finished. The
// heads' attention vectors are under the name, and dropout applies to the weights.
func (t *Tape) Attend(x *Value, a *Adjacency, name string, dropout float32, f Finish) *Value {
	heads := t.weights[name+".att_src"].Shape[1]
	scores := t.Linear(x, 0, t.diagonal(t.Weight(name+".att_src"), t.Weight(name+".att_dst"), heads), Finish{})
	s := softmax{a, heads, scores.Data, t.take(len(a.to) * heads)}
	y, mask, kept := t.result(x.Rows, x.Cols), t.mask(dropout), s.shares
	if mask.Rate > 0 {
		kept = t.take(len(s.shares))
	}
	t.each(x.Rows, func(w *worker, from, to int) {
		edges, first, end := a.into(from, to, heads, x.Cols)
		s.forward(w, from, to)
		weights := kept[first*heads : end*heads]
		if mask.Rate > 0 {
			mask.Apply(weights, s.shares[first*heads:end*heads], first*heads)
		}
		f.start(block(y.Matrix, from, to))
		edges.Carry(y.Data, x.Data, weights)
		f.Activation.Apply(block(y.Matrix, from, to))
	})
	t.record(y, func(dy dataset.Matrix) {
		dEdges, dScores := t.take(len(kept)), t.take(len(scores.Data))
		t.give(f.Bias, t.each(x.Rows, func(w *worker, from, to int) {
			edges, first, end := a.into(from, to, heads, x.Cols)
			f.back(w, dy, y.Matrix, from, to)
			d := dEdges[first*heads : end*heads]
			if edges.Dots(d, dy.Data, x.Data); mask.Rate > 0 {
				mask.Apply(d, d, first*heads)
			}
			s.back(w, d, from, to)
		}, x.Cols)[0])
		// Each node now collects from the edges that leave it, so that no two threads write one row.
		dx := t.successor(y).Matrix
		t.each(x.Rows, func(w *worker, from, to int) {
			edges, first, end := a.into(from, to, heads, x.Cols)
			weights := w.scratch((end - first) * heads)
			clear(dScores[2*heads*from : 2*heads*to])
			for e := first; e < end; e++ {
				out, node := int(a.opposite[e])*heads, dScores[2*heads*int(a.to[e]):]
				mine, sent, received := weights[(e-first)*heads:][:heads], dEdges[out:][:heads], dEdges[e*heads:][:heads]
				asSource, asTarget := node[:heads], node[heads:][:heads]
				for h, v := range kept[out:][:heads] {
					mine[h] = v
					asSource[h] += sent[h]
					asTarget[h] += received[h]
				}
			}
			clear(block(dx, from, to))
			edges.Carry(dx.Data, dy.Data, weights)
		})
		t.give(x, dx.Data)
		t.give(scores, dScores)
		t.release(dy.Data, dEdges, kept, s.shares)
	})
	return y
}

// diagonal lays the attention vectors out as a layer's weight, which gives a
// node's score in each head as a source, and then in each as a target.
func (t *Tape) diagonal(source, target *Value, heads int) *Value {
	cols := len(source.Data)
	y := t.result(2*heads, cols)
	y.wanted = source.wanted
	place := func(side, j int) int { return (side*heads+j/(cols/heads))*cols + j }
	clear(y.Data)
	for j := range cols {
		y.Data[place(0, j)], y.Data[place(1, j)] = source.Data[j], target.Data[j]
	}
	t.record(y, func(dy dataset.Matrix) {
		for side, v := range []*Value{source, target} {
			d := t.take(cols)
			for j := range d {
				d[j] = dy.Data[place(side, j)]
			}
			t.give(v, d)
		}
	})
	return y
}

// softmax shares each head's attention among the edges into a node.
type softmax struct {
	*Adjacency
	heads          int
	scores, shares []float32 // by node and by edge
}

// ends gives the two halves of an edge's scores.
func (s *softmax) ends(e int) (source, target []float32) {
	return s.scores[2*s.heads*int(s.from[e]):][:s.heads], s.scores[(2*int(s.to[e])+1)*s.heads:][:s.heads]
}

// slope is the leaky ReLU's, without a branch that the processor would have to guess.
func slope(score float32) float32 {
	return [2]float32{1, NegativeSlope}[math.Float32bits(score)>>31]
}

func (s *softmax) forward(w *worker, from, to int) {
	heads, first, end := s.heads, int(s.starts[from]), int(s.starts[to])
	byNode := fill(w.scratch((to-from)*heads), -math.MaxFloat32)
	edge := func(e int) (shares, node []float32) {
		return s.shares[e*heads:][:heads], byNode[(int(s.to[e])-from)*heads:][:heads]
	}
	for e := first; e < end; e++ {
		shares, top := edge(e)
		source, target := s.ends(e)
		for h := range shares {
			score := source[h] + target[h]
			shares[h] = score * slope(score)
			top[h] = max(top[h], shares[h])
		}
	}
	for e := first; e < end; e++ {
		shares, top := edge(e)
		for h := range shares {
			shares[h] -= top[h]
		}
	}
	kernel.Exp(s.shares[first*heads : end*heads])
	clear(byNode)
	for e := first; e < end; e++ {
		shares, sum := edge(e)
		for h := range shares {
			sum[h] += shares[h]
		}
	}
	for e := first; e < end; e++ {
		shares, sum := edge(e)
		for h := range shares {
			shares[h] /= sum[h]
		}
	}
}

// back turns the gradient of a block's shares into that of its edges' scores.
func (s *softmax) back(w *worker, gradient []float32, from, to int) {
	heads, first, end := s.heads, int(s.starts[from]), int(s.starts[to])
	byNode := w.scratch((to - from) * heads)
	clear(byNode)
	edge := func(e int) (d, shares, node []float32) {
		return gradient[(e-first)*heads:][:heads], s.shares[e*heads:][:heads], byNode[(int(s.to[e])-from)*heads:][:heads]
	}
	for e := first; e < end; e++ {
		d, shares, mean := edge(e)
		for h := range d {
			mean[h] += d[h] * shares[h]
		}
	}
	for e := first; e < end; e++ {
		d, shares, mean := edge(e)
		source, target := s.ends(e)
		for h := range d {
			d[h] = shares[h] * (d[h] - mean[h]) * slope(source[h]+target[h])
		}
	}
}
