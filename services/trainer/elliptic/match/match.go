// Package match finds the transactions that rows of the Elliptic data set describe.
//
// One pass over the chain finds the rows that a single transaction fits. Those
// say which hours each time step covers. The transactions of those hours are
// then narrowed along the edges. A row is matched only when one is left.
package match

import (
	"context"
	"runtime"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/parallel"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/services/trainer/dataset"
)

// Outcome says what became of a row.
type Outcome int

// The outcomes.
const (
	NotLocated Outcome = iota
	NotFound
	Ambiguous
	Matched
)

// Result is a row's outcome, and its transaction if it is Matched.
type Result struct {
	Outcome Outcome
	Tx      schema.Pos
}

// step is the rows of one time step. Its edges are indexes into members.
type step struct {
	members []int32
	rows    []Row
	edges   []dataset.Edge
}

// Rows gives the result of each row. Edges between steps are not used.
func Rows(ctx context.Context, v *graph.View, rows []Row, edges []dataset.Edge) ([]Result, error) {
	c, err := openChain(ctx, v)
	if err != nil {
		return nil, err
	}
	s, err := c.survey(ctx, rows)
	if err != nil {
		return nil, err
	}
	results := make([]Result, len(rows))
	group, ctx := parallel.NewGroup(ctx, runtime.GOMAXPROCS(0))
	for _, st := range steps(rows, edges) {
		group.Go(func() error {
			w, err := c.locate(ctx, st, s)
			if w == nil {
				return err
			}
			n, err := c.candidates(ctx, st, w)
			if err == nil {
				err = n.narrow(ctx)
			}
			if err != nil {
				return err
			}
			for i, row := range st.members {
				results[row] = n.result(i)
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	dropShared(results)
	return results, nil
}

func steps(rows []Row, edges []dataset.Edge) map[int32]*step {
	byNumber, within := map[int32]*step{}, make([]int32, len(rows))
	for i, row := range rows {
		if byNumber[row.Step] == nil {
			byNumber[row.Step] = new(step)
		}
		s := byNumber[row.Step]
		within[i], s.members, s.rows = int32(len(s.rows)), append(s.members, int32(i)), append(s.rows, row)
	}
	for _, e := range edges {
		if s := byNumber[rows[e.From].Step]; rows[e.From].Step == rows[e.To].Step && e.From != e.To {
			s.edges = append(s.edges, dataset.Edge{From: within[e.From], To: within[e.To]})
		}
	}
	return byNumber
}

// dropShared unmatches the rows that came to the same transaction.
func dropShared(results []Result) {
	first := map[schema.Pos]int{}
	for i, r := range results {
		if r.Outcome != Matched {
			continue
		}
		if other, taken := first[r.Tx]; taken {
			results[i], results[other] = Result{Outcome: Ambiguous}, Result{Outcome: Ambiguous}
		}
		first[r.Tx] = i
	}
}
