package chart

import (
	"math"
	"slices"
)

// place is a node's angle, and its distance from the middle as a share of the outer ring's.
type place struct{ angle, radius float64 }

// rings lays out a breadth-first tree from the focus, with an equal wedge for each
// leaf. Nodes that no link joins to the focus get a ring beyond the others.
func (n Network) rings() []place {
	if len(n.Nodes) == 0 {
		return nil
	}
	near, children := make([][]int, len(n.Nodes)), make([][]int, len(n.Nodes))
	for _, link := range n.Links {
		near[link.From], near[link.To] = append(near[link.From], link.To), append(near[link.To], link.From)
	}
	focus := max(slices.IndexFunc(n.Nodes, func(node NetworkNode) bool { return node.Focus }), 0)
	ring, order := map[int]int{focus: 0}, []int{focus}
	for i := 0; i < len(order); i++ {
		for _, next := range slices.Sorted(slices.Values(near[order[i]])) {
			if _, seen := ring[next]; !seen {
				ring[next], order, children[order[i]] = ring[order[i]]+1, append(order, next), append(children[order[i]], next)
			}
		}
	}
	joined := ring[order[len(order)-1]]
	outer := max(joined, 1)
	for node := range n.Nodes {
		if _, seen := ring[node]; !seen {
			ring[node], outer, children[focus] = joined+1, joined+1, append(children[focus], node)
		}
	}
	places, leaves := make([]place, len(n.Nodes)), 0.0
	var spread func(node int)
	spread = func(node int) {
		first := leaves
		for _, child := range children[node] {
			spread(child)
		}
		leaves = max(leaves, first+1)
		// Inner rings are pushed outwards, where there is room for their labels.
		places[node] = place{(first + leaves - 1) / 2, math.Pow(float64(ring[node])/float64(outer), 0.75)}
	}
	spread(focus)
	for i := range places {
		// Labels are wider than tall, so the top and the bottom get fewer nodes than the sides.
		even := math.Pi - 2*math.Pi*places[i].angle/leaves
		places[i].angle = even - 0.2*math.Sin(2*even)
	}
	return places
}
