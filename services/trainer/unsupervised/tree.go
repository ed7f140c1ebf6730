package unsupervised

import (
	"math"
	"slices"
)

// Merge joins two clusters, each named by its lowest point. A is below B.
type Merge struct {
	A, B     int
	Distance float64
}

// Tree is the merges that make one cluster of all the points, in order.
type Tree []Merge

// Cut gives each point's cluster when k are left, numbered by their lowest points.
func (t Tree) Cut(k int) []int {
	clusters := slices.Repeat([]int{-1}, len(t)+1)
	for _, m := range t[:max(len(clusters)-k, 0)] {
		clusters[m.B] = m.A
	}
	next := 0
	for i, lower := range clusters {
		if lower < 0 {
			clusters[i], next = next, next+1
		} else {
			clusters[i] = clusters[lower]
		}
	}
	return clusters
}

// gaps holds the squared distances between the clusters that are left, in 8 bytes a pair of points.
type gaps struct {
	Points
	left []int
}

func gapsOf(x Points) *gaps {
	g := &gaps{NewPoints(x.Len(), x.Len()), make([]int, x.Len())}
	for a := range g.left {
		g.left[a] = a
		for b, row := 0, g.Row(a); b < len(row); b++ {
			row[b] = squared(x.Row(a), x.Row(b))
		}
		g.Row(a)[a] = math.Inf(1)
	}
	return g
}

// nearest keeps to a favourite unless another cluster is nearer.
func (g *gaps) nearest(a, favourite int) int {
	row := g.Row(a)
	least := row[favourite]
	for _, b := range g.left {
		if row[b] < least {
			favourite, least = b, row[b]
		}
	}
	return favourite
}

// merge makes b part of the lower a, whose gap to each other cluster it asks for.
func (g *gaps) merge(a, b int, gap func(other int) float64) Merge {
	at, _ := slices.BinarySearch(g.left, b)
	g.left = slices.Delete(g.left, at, at+1)
	for _, other := range g.left {
		if other != a {
			d := gap(other)
			g.Row(a)[other], g.Row(other)[a] = d, d
		}
	}
	return Merge{a, b, math.Sqrt(g.Row(a)[b])}
}
