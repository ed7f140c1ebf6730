package gnnshap

import (
	"sync"

	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/nn/nets"
)

// Features gives the target's probabilities if its own features were each of some
// rows, with its neighbours and edges as they are. The function is safe for
// concurrent use. Like the model, it panics on input of the wrong shape.
// Its time for a row grows with messages, the most that a layer adds up.
func Features(m *nets.Model, x dataset.Matrix, g dataset.Graph, target int) (predict func(rows dataset.Matrix) dataset.Matrix, messages int) {
	n := prune(x.Rows, g, target)
	origin := whole(newNetwork(m), n, x.Take(n.rows))
	// Only the states of the target and its neighbours both change and reach the target.
	changed := [depth + 1]int32{1, int32(n.within[1]), int32(n.within[1]), 1}
	var one [depth]sums
	for l := range one {
		for v := range changed[l+1] {
			// A GAT's attention to steady neighbours changes with the node's own state.
			pools, own := !origin.attends || v >= changed[l], inverseRoot(n.degrees[v])
			var steady []int32
			one[l].begin()
			one[l].add(v, own*own)
			for _, u := range n.sources(v) {
				if pools && u >= changed[l] {
					steady = append(steady, u)
				} else {
					one[l].add(u, own*inverseRoot(n.degrees[u]))
				}
			}
			if steady != nil {
				one[l].add(origin.pool(l, n, v, steady), own)
			}
		}
	}
	chunk, forks := chunkFor(len(one[1].from)), sync.Pool{New: func() any { return origin.fork() }}
	return func(rows dataset.Matrix) dataset.Matrix {
		if rows.Cols != x.Cols {
			panic("gnnshap: the rows are of another width than the model's")
		}
		b, out := forks.Get().(*batch), dataset.NewMatrix(rows.Rows, origin.classes)
		defer forks.Put(b)
		for first := 0; first < rows.Rows; first += chunk {
			some := rows.Slice(first, min(first+chunk, rows.Rows))
			b.rewind(origin)
			b.put(0, b.enter(&b.scratch, some.Data))
			for l := range one {
				b.sums[l].repeat(&one[l], int32(some.Rows), changed[l], origin.tables[l].rows)
			}
			b.run()
			residual := b.residual(&b.scratch, some.Data)
			for i := range some.Rows {
				b.probabilities(out.Row(first+i), origin.tables[depth].rows+int32(i), residual[i*b.classes:])
			}
		}
		return out
	}, len(one[1].from)
}

// repeat lists copies of some sums. Each copy reads its own versions of the
// first few rows, which follow one another from a row on.
func (s *sums) repeat(one *sums, copies, few, from int32) {
	for c := range copies {
		for e, row := range one.from {
			if e == 0 || one.to[e] != one.to[e-1] {
				s.begin()
			}
			if row < few {
				row += from + c*few
			}
			s.add(row, one.weights[e])
		}
	}
}

// chunkFor is how many variants of a graph of some edges run together: enough
// for the kernels to be quick, and few enough to stay in the processor's cache.
func chunkFor(edges int) int { return max(1, min(96, 2048/(edges+1))) }
