package gnnshap

import (
	"slices"

	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/nn/nets"
)

const depth = nets.Depth

// neighbourhood is the nodes that can sway a target, which is node 0, nearest first.
// Its edges are those that can reach the target: all that lead into a node before the last hop.
type neighbourhood struct {
	rows    []int32        // of the nodes, in the caller's graph
	within  [depth + 1]int // how many nodes are within some hops
	degrees []int32        // in the whole graph, with the loop
	starts  []int32        // of the edges into each node
	from    []int32
}

func prune(rows int, g dataset.Graph, target int) *neighbourhood {
	n := &neighbourhood{rows: []int32{int32(target)}, within: [depth + 1]int{1}}
	after := make([]int32, rows) // a row's node, plus one
	after[target] = 1
	var edges []dataset.Edge
	for hop, nearer := 0, 0; hop <= depth; hop++ {
		n.within[hop] = len(n.rows)
		n.degrees = append(n.degrees, slices.Repeat([]int32{1}, len(n.rows)-nearer)...)
		atHop := func(row int32) bool { return uint(int(after[row])-1-nearer) < uint(n.within[hop]-nearer) }
		receive := func(to, from int32) {
			if n.degrees[after[to]-1]++; hop == depth {
				return
			}
			if after[from] == 0 {
				n.rows = append(n.rows, from)
				after[from] = int32(len(n.rows))
			}
			edges = append(edges, dataset.Edge{From: after[from] - 1, To: after[to] - 1})
		}
		for _, e := range g.Edges {
			if atHop(e.To) && e.From != e.To {
				receive(e.To, e.From)
			}
			if atHop(e.From) && e.From != e.To {
				receive(e.From, e.To)
			}
		}
		nearer = n.within[hop]
	}
	n.starts, n.from = make([]int32, len(n.rows)+1), make([]int32, len(edges))
	for v, row := range n.rows {
		if n.starts[v+1] = n.starts[v]; v < n.within[depth-1] {
			n.starts[v+1] += n.degrees[v] - 1
		}
		if g.Outside != nil {
			n.degrees[v] += g.Outside[row]
		}
	}
	next := slices.Clone(n.starts)
	for _, e := range edges {
		n.from[next[e.To]] = e.From
		next[e.To]++
	}
	return n
}

// sources are the nodes that have an edge into v.
func (n *neighbourhood) sources(v int32) []int32 { return n.from[n.starts[v]:n.starts[v+1]] }

func (n *neighbourhood) hop(v int32) int {
	return slices.IndexFunc(n.within[:], func(nodes int) bool { return int(v) < nodes })
}

// graph gives the same degrees as the whole one, with nodes for rows.
func (n *neighbourhood) graph() dataset.Graph {
	g := dataset.Graph{Outside: make([]int32, len(n.rows))}
	for v := range int32(len(n.rows)) {
		g.Outside[v] += n.degrees[v] - 1
		for _, u := range n.sources(v) {
			if u > v {
				g.Edges = append(g.Edges, dataset.Edge{From: u, To: v})
				g.Outside[u]--
				g.Outside[v]--
			}
		}
	}
	return g
}
