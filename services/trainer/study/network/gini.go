package network

import (
	"cmp"
	"slices"
)

// ranking holds the nodes' values that are above 0. Sorted once, it gives the
// Gini coefficient of any sub-network in one pass.
type ranking []ranked

type ranked struct {
	value float64
	node  int32
}

func (r *ranking) add(node int32, value float64) {
	if value > 0 {
		*r = append(*r, ranked{value, node})
	}
}

func (r ranking) sort() {
	slices.SortFunc(r, func(a, b ranked) int { return cmp.Compare(a.value, b.value) })
}

// below drops the nodes from end on.
func (r *ranking) below(end int) {
	*r = slices.DeleteFunc(*r, func(x ranked) bool { return int(x.node) >= end })
}

func (r ranking) gini(members []uint64, nodes int) float64 {
	var l lorenz
	for _, x := range r {
		if members[x.node>>6]>>(x.node&63)&1 != 0 {
			l.add(x.value, 1)
		}
	}
	return l.gini(nodes)
}

func giniOfDegrees(degrees []int32) float64 {
	counts := make([]int, slices.Max(degrees)+1)
	for _, d := range degrees {
		counts[d]++
	}
	var l lorenz
	for d, n := range counts {
		l.add(float64(d), float64(n))
	}
	return l.gini(len(degrees))
}

// lorenz takes values in rising order. The zeros may be left out.
type lorenz struct{ sum, area float64 }

func (l *lorenz) add(value, times float64) {
	l.area += times * (l.sum + value*times/2)
	l.sum += value * times
}

// gini is NaN if every value is 0.
func (l *lorenz) gini(nodes int) float64 { return max(0, 1-2*l.area/(float64(nodes)*l.sum)) }
