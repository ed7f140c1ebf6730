package unsupervised

import (
	"cmp"
	"context"
	"slices"
)

// Linkage says how far apart two clusters are.
type Linkage int

// Single takes their nearest points, Complete their farthest, and Ward what merging would add to the variance.
const (
	Single Linkage = iota
	Complete
	Ward
)

// Chain merges clusters by the nearest-neighbour chain. Time and memory grow with the square of the points.
func Chain(ctx context.Context, x Points, linkage Linkage) (tree Tree, err error) {
	g, sizes := gapsOf(x), slices.Repeat([]float64{1}, x.Len())
	for chain := []int{}; len(g.left) > 1 && ctx.Err() == nil; {
		if len(chain) == 0 {
			chain = append(chain, g.left[0])
		}
		last, before := chain[len(chain)-1], chain[max(len(chain)-2, 0)]
		if next := g.nearest(last, before); next != before {
			chain = append(chain, next)
			continue
		}
		a, b := min(last, before), max(last, before)
		fromA, fromB := g.Row(a), g.Row(b)
		tree = append(tree, g.merge(a, b, func(c int) float64 {
			switch linkage {
			case Single:
				return min(fromA[c], fromB[c])
			case Complete:
				return max(fromA[c], fromB[c])
			}
			gap := ((sizes[a]+sizes[c])*fromA[c] + (sizes[b]+sizes[c])*fromB[c] - sizes[c]*fromA[b]) / (sizes[a] + sizes[b] + sizes[c])
			return max(gap, min(fromA[c], fromB[c])) // or rounding could put a merge before one that it rests on
		}))
		chain, sizes[a] = chain[:len(chain)-2], sizes[a]+sizes[b]
	}
	slices.SortStableFunc(tree, func(a, b Merge) int { return cmp.Compare(a.Distance, b.Distance) })
	return tree, ctx.Err()
}
