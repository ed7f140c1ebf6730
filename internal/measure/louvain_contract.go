package measure

// contract makes a node of each of count communities, with one edge between any
// two that touch.
func (l level) contract(community []int32, count int, tallies *[maxThreads]tally) level {
	// Community c is members[start[c]:start[c+1]].
	start, members := make([]int32, count+2), make([]int32, len(community))
	for _, c := range community {
		start[c+2]++
	}
	for c := range count {
		start[c+2] += start[c+1]
	}
	for v, c := range community {
		members[start[c+1]] = int32(v)
		start[c+1]++
	}

	g := &Graph{first: make([]int, count+1)}
	size := min(count/256+1, nodesPerPiece)
	parts := make([][]weighted, pieces(count, size))
	var scratch [maxThreads][]weighted
	spread(count, size, func(thread, from, to int) {
		t, edges := &tallies[thread], scratch[thread][:0]
		t.lookUp(l.Graph, members[start[from]:start[to]], community)
		for c := from; c < to; c++ {
			nodes, degree := members[start[c]:start[c+1]], 0
			for _, v := range nodes {
				degree += len(l.Neighbours(v))
			}
			t.reset(min(degree, count))
			for _, v := range nodes {
				t.add(l.Graph, v)
			}
			before := len(edges)
			for _, sum := range t.sums {
				if int(sum.community) != c {
					edges = append(edges, weighted{sum.community, float32(sum.weight)})
				}
			}
			g.first[c+1] = len(edges) - before
		}
		parts[from/size], scratch[thread] = append([]weighted(nil), edges...), edges
	})
	for c := range count {
		g.first[c+1] += g.first[c]
	}
	g.neighbours, g.weights = make([]int32, g.first[count]), make([]float32, g.first[count])
	spread(count, size, func(_, from, _ int) {
		for i, e := range parts[from/size] {
			g.neighbours[g.first[from]+i], g.weights[g.first[from]+i] = e.to, e.weight
		}
	})
	return level{g, l.totals(community, count)}
}

type weighted struct {
	to     int32
	weight float32
}
