package unsupervised

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

const (
	representatives = 10
	// shrink is the part of the way to its cluster's mean that a representative moves.
	shrink = 0.3
)

type cureCluster struct {
	size              float64
	mean              []float64
	scattered, shrunk Points
	nearest           int
}

// CURE merges, again and again, the two clusters whose representatives are
// nearest (Guha, Rastogi and Shim, 1998). Time and memory grow with the square of the points.
func CURE(ctx context.Context, x Points) (tree Tree, err error) {
	g, all := gapsOf(x), make([]cureCluster, x.Len())
	for i := range all {
		point := Points{x.Width, x.Row(i)}
		all[i] = cureCluster{1, point.Values, point, point, g.nearest(i, i)}
	}
	for len(g.left) > 1 && ctx.Err() == nil {
		first, least := 0, math.Inf(1)
		for _, c := range g.left {
			if d := g.Row(c)[all[c].nearest]; d < least {
				first, least = c, d
			}
		}
		a, b := min(first, all[first].nearest), max(first, all[first].nearest)
		all[a] = all[a].with(&all[b])
		tree = append(tree, g.merge(a, b, func(other int) float64 { return all[a].gap(&all[other]) }))
		for _, c := range g.left {
			switch near := &all[c].nearest; {
			case c == a || *near == a || *near == b:
				*near = g.nearest(c, c)
			case g.Row(a)[c] < g.Row(c)[*near]:
				*near = a
			}
		}
	}
	return tree, ctx.Err()
}

// with picks the merged cluster's scattered points among those of the two: the
// farthest from the mean, and then each time the farthest from those picked.
func (c *cureCluster) with(other *cureCluster) cureCluster {
	width := len(c.mean)
	m := cureCluster{size: c.size + other.size, mean: make([]float64, width), scattered: Points{Width: width}}
	addScaled(m.mean, c.size/m.size, c.mean)
	addScaled(m.mean, other.size/m.size, other.mean)
	candidates := Points{width, slices.Concat(c.scattered.Values, other.scattered.Values)}
	away := make([]float64, candidates.Len())
	for from := (Points{width, m.mean}); m.scattered.Len() < representatives; from = m.scattered {
		for i := range away {
			_, away[i] = from.Nearest(candidates.Row(i))
		}
		farthest := floats.MaxIdx(away)
		if away[farthest] == 0 && m.scattered.Len() > 0 {
			break
		}
		m.scattered.Values = append(m.scattered.Values, candidates.Row(farthest)...)
	}
	m.shrunk = Points{width, slices.Clone(m.scattered.Values)}
	for i, v := range m.shrunk.Values {
		m.shrunk.Values[i] += shrink * (m.mean[i%width] - v)
	}
	return m
}

func (c *cureCluster) gap(other *cureCluster) float64 {
	least := math.Inf(1)
	for i := range other.shrunk.Len() {
		_, d := c.shrunk.Nearest(other.shrunk.Row(i))
		least = min(least, d)
	}
	return least
}
