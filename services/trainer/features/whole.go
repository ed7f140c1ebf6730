package features

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/services/trainer/dataset"
)

// Bytes estimates the memory of Whole: the values, 20 bytes of keys, classes
// and counts for each row, and 2.5 edges a row, held twice while they are joined.
func Bytes(txs int64, columns int) int64 { return txs * (4*int64(columns) + 20 + 40) }

// Whole gives every transaction from one height to another, in order of
// position and with no class, and the edges between them. Outside counts the
// edges to other heights.
func (s *Source) Whole(ctx context.Context, from, to int64) (*dataset.Set, error) {
	p, err := s.plan(ctx, from, to)
	if err != nil {
		return nil, err
	}
	if p.txs > math.MaxInt32 {
		return nil, fmt.Errorf("%d transactions are more than the %d that one set holds", p.txs, math.MaxInt32)
	}
	x, txs, outside := dataset.NewMatrix(int(p.txs), len(s.columns)), make([]schema.Pos, p.txs), make([]int32, p.txs)
	edges := make([][]dataset.Edge, len(p.ends))
	err = s.stream(ctx, p, true, func(ctx context.Context, w *worker) error {
		if err := w.follow(ctx, s.view, s.has(Hop)); err != nil {
			return err
		}
		if err := s.prepare(ctx, &w.batch); err != nil {
			return err
		}
		first := p.row(w.txs[0].Pos)
		s.fill(&w.batch, 0, x.Slice(first, first+len(w.txs)))
		copy(txs[first:], w.positions())
		edges[w.number] = w.edges(p, outside[first:])
		return nil
	})
	if err != nil {
		return nil, err
	}
	set := newSet(txs)
	set.Columns, set.X, set.Graph = s.Columns(), x, dataset.Graph{Edges: slices.Concat(edges...), Outside: outside}
	return set, nil
}

// edges lists those into the window from within the plan, and counts for each
// of its transactions those that leave the plan.
func (w *worker) edges(p *plan, outside []int32) (edges []dataset.Edge) {
	for i := range w.txs {
		w.meet(i)
		for _, l := range w.parents {
			if p.holds(l.Tx) {
				edges = append(edges, dataset.Edge{From: int32(p.row(l.Tx)), To: int32(p.row(w.txs[i].Pos))})
			} else {
				outside[i]++
			}
		}
		for _, l := range w.children {
			if !p.holds(l.Tx) {
				outside[i]++
			}
		}
	}
	return edges
}

// newSet has a row for each transaction, with no column and no class.
func newSet(txs []schema.Pos) *dataset.Set {
	set := &dataset.Set{
		X: dataset.NewMatrix(len(txs), 0), Keys: make([]uint64, len(txs)), Steps: make([]int32, len(txs)),
		Y: slices.Repeat([]int32{dataset.Unlabelled}, len(txs)), Classes: dataset.IllicitClasses,
	}
	for i, tx := range txs {
		set.Keys[i], set.Steps[i] = uint64(tx), int32(tx.Height())
	}
	return set
}
