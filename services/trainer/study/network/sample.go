package network

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/assay-btc/assay/internal/measure"
	"github.com/assay-btc/assay/internal/parallel"
)

type edge struct{ From, To int32 }

// sample is a sub-network, with its nodes numbered afresh. It reuses its memory.
type sample struct {
	// members has a bit for each node of the whole graph.
	members []uint64
	number  []int32
	edges   []edge
	in, out []int32
}

// snowball takes the seeds and all that descends from them below end. One pass
// does it, since a transaction comes after those that it spends from.
func (s *sample) snowball(g *measure.Graph, seeds []int32, end int) {
	if s.members == nil {
		s.members, s.number = make([]uint64, g.Nodes()/64+1), make([]int32, g.Nodes())
		s.edges, s.in, s.out = make([]edge, 0, g.Edges()), make([]int32, 0, g.Nodes()), make([]int32, 0, g.Nodes())
	}
	clear(s.members[:end/64+1])
	s.edges, s.in, s.out = s.edges[:0], s.in[:0], s.out[:0]
	for _, v := range seeds {
		s.members[v>>6] |= 1 << (v & 63)
	}
	has := func(v int32) bool { return s.members[v>>6]>>(v&63)&1 != 0 }
	for v := slices.Min(seeds); int(v) < end; v++ {
		own, parents := int32(len(s.in)), int32(0)
		for _, u := range g.In(v) {
			if u < v && has(u) {
				s.edges, parents = append(s.edges, edge{s.number[u], own}), parents+1
				s.out[s.number[u]]++
			}
		}
		if parents > 0 || has(v) {
			s.members[v>>6] |= 1 << (v & 63)
			s.number[v], s.in, s.out = own, append(s.in, parents), append(s.out, 0)
		}
	}
}

// The measures of a sample. The taints' Gini coefficients follow, a lane each.
const (
	nodes = iota
	edges
	density
	diameter
	clustering
	correlation
	giniIn
	giniOut
	giniAmount
	giniTaint
)

// measures has NaN for what is not defined. The rankings are the amounts and then the taints.
func (s *sample) measures(rankings []*ranking, sweeps int, rng *rand.Rand) []float64 {
	m, n := make([]float64, giniAmount+len(rankings)), len(s.in)
	m[nodes], m[edges] = float64(n), float64(len(s.edges))
	m[density] = m[edges] / (m[nodes] * (m[nodes] - 1))
	parallel.Do(func() {
		m[correlation], m[giniIn], m[giniOut] = s.correlation(), giniOfDegrees(s.in), giniOfDegrees(s.out)
		for i, r := range rankings {
			m[giniAmount+i] = r.gini(s.members, n)
		}
	}, func() {
		g := measure.Simple(n, s.edges)
		parallel.Do(func() { m[clustering] = s.clustering(g) }, func() { m[diameter] = float64(sweep(g, sweeps, rng)) })
	})
	return m
}

// clustering is the mean of the nodes' coefficients.
func (s *sample) clustering(g *measure.Graph) (sum float64) {
	for v, triangles := range measure.Triangles(g) {
		if d := float64(s.in[v] + s.out[v]); triangles > 0 {
			sum += 2 * float64(triangles) / (d * (d - 1))
		}
	}
	return sum / float64(len(s.in))
}

// correlation is Pearson's, over the edges, of the tail's out-degree and the head's in-degree.
func (s *sample) correlation() float64 {
	mean := func(degrees []int32) (sum float64) {
		for _, d := range degrees {
			sum += float64(d) * float64(d)
		}
		return sum / float64(len(s.edges))
	}
	meanOut, meanIn := mean(s.out), mean(s.in)
	var xy, xx, yy float64
	for _, e := range s.edges {
		x, y := float64(s.out[e.From])-meanOut, float64(s.in[e.To])-meanIn
		xy, xx, yy = xy+x*y, xx+x*x, yy+y*y
	}
	return xy / math.Sqrt(xx*yy)
}

// sweep bounds the diameter from below. It searches every component at once,
// first from a random node of each, and then from the farthest that it found.
func sweep(g *measure.Graph, sweeps int, rng *rand.Rand) (longest int32) {
	component := measure.Components(g)
	skip := make([]int32, slices.Max(component)+1)
	for _, c := range component {
		skip[c]++
	}
	for c, size := range skip {
		skip[c] = rng.Int32N(size)
	}
	sources := make([]int32, len(skip))
	for v, c := range component {
		if skip[c]--; skip[c] == -1 {
			sources[c] = int32(v)
		}
	}
	for range sweeps {
		distance := measure.Distances(g, sources)
		for v, c := range component {
			if distance[v] > distance[sources[c]] {
				sources[c], longest = int32(v), max(longest, distance[v])
			}
		}
	}
	return longest
}
