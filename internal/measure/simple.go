package measure

import "slices"

// Simple builds the graph of some lists of edges without its loops and repeats.
// It takes 16 bytes a node and 8 an edge.
func Simple[E Edge](nodes int, lists ...[]E) *Graph { return fromLists(nodes, lists, nil).prune() }

// Simple gives the graph without weights, loops and repeats. Unless that is g itself, it is a copy that g keeps.
func (g *Graph) Simple() *Graph {
	if g.mutual != nil {
		return g
	}
	g.simplify.Do(func() {
		g.simplified = (&Graph{first: slices.Clone(g.first), out: slices.Clone(g.out), neighbours: slices.Clone(g.neighbours)}).prune()
	})
	return g.simplified
}

// prune makes the graph simple in place.
func (g *Graph) prune() *Graph {
	n := g.Nodes()
	mutual, degree := make([]uint32, n), make([]int32, n)
	var scratch [maxThreads][2][]int32
	spread(n, nodesPerPiece, func(thread, from, to int) {
		both, tails := scratch[thread][0], scratch[thread][1]
		for v := int32(from); v < int32(to); v++ {
			out, in := distinct(g.Out(v), v), distinct(g.In(v), v)
			list := g.Neighbours(v)[:0]
			both, tails = both[:0], tails[:0]
			for _, u := range out {
				for len(in) > 0 && in[0] < u {
					tails, in = append(tails, in[0]), in[1:]
				}
				if len(in) > 0 && in[0] == u {
					both, in = append(both, u), in[1:]
				} else {
					list = append(list, u)
				}
			}
			list = append(append(append(list, both...), tails...), in...)
			g.out[v], mutual[v], degree[v] = uint32(len(out)), uint32(len(both)), int32(len(list))
		}
		scratch[thread] = [2][]int32{both, tails}
	})
	kept := 0
	for v, d := range degree {
		copy(g.neighbours[kept:], g.neighbours[g.first[v]:][:d])
		g.first[v], kept = kept, kept+int(d)
	}
	g.first[n], g.neighbours, g.mutual = kept, g.neighbours[:kept], mutual
	return g
}

// distinct sorts nodes in place, and drops v and repeats.
func distinct(nodes []int32, v int32) []int32 {
	slices.Sort(nodes)
	kept, last := nodes[:0], v
	for _, u := range nodes {
		if u != last && u != v {
			kept, last = append(kept, u), u
		}
	}
	return kept
}
