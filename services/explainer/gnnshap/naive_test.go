package gnnshap

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/learn"
	"github.com/assay-btc/assay/services/trainer/nn/nets"
	"github.com/assay-btc/assay/services/trainer/weights"
)

// naive is the two networks in float64, from their definitions, on directed edges that have weights.
type naive struct {
	gat     bool
	w       weights.Tensors
	x       dataset.Matrix
	outside []int32
	sources [][]int32
	entered map[int32][]float64
	// masks makes a weight scale its message alone, as PyTorch Geometric's edge masks do, and no degree or attention.
	masks bool
}

func newNaive(m *nets.Model, x dataset.Matrix, g dataset.Graph) *naive {
	n := &naive{m.Kind() == nets.GAT, m.Tensors(), x, make([]int32, x.Rows), make([][]int32, x.Rows), map[int32][]float64{}, false}
	copy(n.outside, g.Outside)
	for _, e := range g.Edges {
		n.sources[e.To], n.sources[e.From] = append(n.sources[e.To], e.From), append(n.sources[e.From], e.To)
	}
	return n
}

func times[T float32 | float64](w weights.Tensor, x []T) []float64 {
	y := make([]float64, w.Shape[0])
	for i := range y {
		sum := 0.0
		for j, v := range w.F32[i*len(x):][:len(x)] {
			sum += float64(v) * float64(x[j])
		}
		y[i] = sum
	}
	return y
}

// probability takes from each edge's weight of 1 what less says.
func (n *naive) probability(target, class int, less map[dataset.Edge]float64) float64 {
	weight := func(u, v int32) float64 { return 1 - less[dataset.Edge{From: u, To: v}] }
	mask := func(int32, int32) float64 { return 1 }
	if n.masks {
		weight, mask = mask, weight
	}
	degrees := map[int32]float64{}
	degree := func(v int32) float64 {
		if degrees[v] == 0 {
			degrees[v] = float64(1 + n.outside[v])
			for _, u := range n.sources[v] {
				degrees[v] += weight(u, v)
			}
		}
		return degrees[v]
	}
	known := [depth]map[int32][]float64{n.entered, {}, {}}
	var layer func(l int, v int32) []float64
	message := func(l int, u int32) []float64 {
		if known[l][u] == nil {
			if w := n.w[fmt.Sprint("conv", l+1, ".lin.weight")]; l == 0 {
				known[l][u] = times(w, n.x.Row(int(u)))
			} else {
				known[l][u] = times(w, n.normalise(l, layer(l-1, u)))
			}
		}
		return known[l][u]
	}
	layer = func(l int, v int32) []float64 {
		conv, own, heads := fmt.Sprint("conv", l+1), message(l, v), 1
		source, receiver := n.w[conv+".att_src"], n.w[conv+".att_dst"]
		if n.gat {
			heads = source.Shape[1]
		}
		y, totals, width := make([]float64, len(own)), make([]float64, heads), len(own)/heads
		for _, u := range append([]int32{v}, n.sources[v]...) {
			weighed, masked, sent := weight(u, v), mask(u, v), message(l, u)
			for h := range heads {
				share := weighed
				if n.gat {
					score := 0.0
					for j := h * width; j < (h+1)*width; j++ {
						score += float64(source.F32[j])*sent[j] + float64(receiver.F32[j])*own[j]
					}
					share *= math.Exp(max(score, 0.2*score))
					totals[h] += share
				} else {
					share, totals[h] = share/math.Sqrt(degree(u)*degree(v)), 1
				}
				share *= masked
				for j := h * width; j < (h+1)*width; j++ {
					y[j] += share * sent[j]
				}
			}
		}
		for j, bias := range n.w[conv+".bias"].F32 {
			y[j] = y[j]/totals[j/width] + float64(bias)
		}
		return y
	}
	logits := layer(depth-1, int32(target))
	for c, v := range times(n.w["residual.weight"], n.x.Row(target)) {
		logits[c] += v + float64(n.w["residual.bias"].F32[c])
	}
	learn.Probabilities(logits)
	return logits[class]
}

func (n *naive) normalise(l int, h []float64) []float64 {
	tensor := func(name string) []float32 { return n.w[fmt.Sprint("norm", l, ".", name)].F32 }
	var mean, variance float64
	for j, v := range h {
		if h[j] = max(v, 0); n.gat && v < 0 {
			h[j] = math.Expm1(v)
		}
		mean += h[j] / float64(len(h))
	}
	for _, v := range h {
		variance += (v - mean) * (v - mean) / float64(len(h))
	}
	gain, bias, means, variances := tensor("weight"), tensor("bias"), tensor("running_mean"), tensor("running_var")
	for j := range h {
		if !n.gat {
			mean, variance = float64(means[j]), float64(variances[j])
		}
		h[j] = (h[j]-mean)/math.Sqrt(variance+1e-5)*float64(gain[j]) + float64(bias[j])
	}
	return h
}

func removed(edges []dataset.Edge, players []int) map[dataset.Edge]float64 {
	less := map[dataset.Edge]float64{}
	for _, player := range players {
		less[edges[player]] = 1
	}
	return less
}

func eachKind(t *testing.T, test func(t *testing.T, kind string, r *rand.Rand)) {
	t.Helper()
	t.Parallel()
	for _, kind := range []string{nets.GCN, nets.GAT} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			test(t, kind, rand.New(rand.NewPCG(1, 2)))
		})
	}
}

const features, classes = 5, 3

func randomRows(r *rand.Rand, rows int) dataset.Matrix {
	x := dataset.NewMatrix(rows, features)
	for i := range x.Data {
		x.Data[i] = float32(r.NormFloat64())
	}
	return x
}

// randomGraph has outside edges half of the time.
func randomGraph(r *rand.Rand, nodes, edges int) (g dataset.Graph) {
	for len(g.Edges) < edges {
		a, b := r.Int32N(int32(nodes)), r.Int32N(1+r.Int32N(int32(nodes)))
		if e := (dataset.Edge{From: a, To: b}); a != b && !slices.Contains(g.Edges, e) && !slices.Contains(g.Edges, dataset.Edge{From: b, To: a}) {
			g.Edges = append(g.Edges, e)
		}
	}
	for outside := r.IntN(2) == 0; outside && len(g.Outside) < nodes; {
		g.Outside = append(g.Outside, r.Int32N(3))
	}
	return g
}

// randomModel has had a few steps on noise, which moves every tensor from its first values.
func randomModel(t testing.TB, kind string, r *rand.Rand, hidden ...int) *nets.Model {
	t.Helper()
	p, s := learn.Problem{X: randomRows(r, 40), Graph: randomGraph(r, 40, 50), Classes: classes}, nets.Defaults(kind)
	for range p.X.Rows {
		p.Y = append(p.Y, r.Int32N(classes))
	}
	if s.Epochs = 10; hidden != nil {
		s.Hidden = hidden
	}
	m, err := nets.Train(t.Context(), kind, p, s, learn.Run{Seed: r.Uint64(), Threads: 1})
	require.NoError(t, err)
	return m
}
