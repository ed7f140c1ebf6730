package gnnshap

import (
	"math"
	"slices"

	"github.com/assay-btc/assay/services/trainer/nn"
)

// pool adds a row to table l that stands for some of v's neighbours, as they are
// in the whole graph. A GCN's has their degrees in it already.
func (b *batch) pool(l int, n *neighbourhood, v int32, held []int32) (row int32) {
	t, heads, cols := &b.tables[l], b.layers[l].heads, b.layers[l].cols
	width, weights, scores := cols/heads, make([]float64, len(held)), make([]float32, 2*heads)
	for h := range heads {
		if b.attends {
			scores[h] = poolAttention(weights, t.scores, heads, h, v, held)
		} else {
			for i, u := range held {
				weights[i] = float64(inverseRoot(n.degrees[u]))
			}
		}
		sum := make([]float64, width)
		for i, u := range held {
			for j, value := range t.messages[int(u)*cols+h*width:][:width] {
				sum[j] += weights[i] * float64(value)
			}
		}
		for _, value := range sum {
			t.messages = append(t.messages, float32(value))
		}
	}
	if b.attends {
		t.scores = append(t.scores, scores...)
	}
	t.rows++
	return t.rows - 1
}

// poolAttention sets the shares that some neighbours have among themselves in one
// head, and returns the score of a single source that would draw as much from v.
func poolAttention(shares []float64, scores []float32, heads, h int, v int32, held []int32) float32 {
	target, sum := scores[(2*int(v)+1)*heads+h], 0.0
	for i, u := range held {
		shares[i] = float64(leaky(scores[2*int(u)*heads+h] + target))
	}
	top := slices.Max(shares)
	for i := range shares {
		shares[i] = math.Exp(shares[i] - top)
		sum += shares[i]
	}
	for i := range shares {
		shares[i] /= sum
	}
	score := top + math.Log(sum)
	return float32(min(score, score/nn.NegativeSlope) - float64(target))
}
