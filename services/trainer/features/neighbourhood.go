package features

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/table"
	"github.com/assay-btc/assay/services/trainer/dataset"
)

// node is a transaction that a neighbourhood has looked at.
type node struct {
	degree int32
	// picked has the neighbours at its lowest-ranked edges, in order of position.
	picked []schema.Pos
	row    int32 // -1 if it is no part of the neighbourhood
}

// Neighbourhood gives some different transactions as the first rows, and then
// those within so many hops of them, both ways.
//
// Each transaction picks up to fanout of its edges by a hash of the seed and the
// edge, and an edge counts if both its ends pick it. That thinned graph is the
// same whichever transactions are asked for, and Outside makes every degree up
// to the true one. So a network no deeper than hops sees exactly the same around
// a transaction, whatever others come with it.
func (s *Source) Neighbourhood(ctx context.Context, seeds []schema.Pos, hops, fanout int, seed uint64) (*dataset.Set, error) {
	if hops < 0 || fanout < 1 {
		return nil, errors.New("a neighbourhood needs 0 or more hops, and a fanout of 1 or more")
	}
	if len(distinct(slices.Clone(seeds))) < len(seeds) {
		return nil, errors.New("a neighbourhood was asked for one transaction twice")
	}
	nodes, txs := map[schema.Pos]*node{}, slices.Clone(seeds)
	if err := s.visit(ctx, nodes, seeds, fanout, seed); err != nil {
		return nil, err
	}
	for row, tx := range txs {
		nodes[tx].row = int32(row)
	}
	var edges []dataset.Edge
	for hop, done := 0, 0; hop < hops && done < len(txs); hop++ {
		var next []schema.Pos
		for _, tx := range txs[done:] {
			next = append(next, nodes[tx].picked...)
		}
		if err := s.visit(ctx, nodes, next, fanout, seed); err != nil {
			return nil, err
		}
		for end := len(txs); done < end; done++ {
			txs, edges = extend(nodes, txs, edges, int32(done))
		}
	}
	slices.SortFunc(edges, func(a, b dataset.Edge) int {
		return cmp.Or(cmp.Compare(txs[a.To], txs[b.To]), cmp.Compare(txs[a.From], txs[b.From]))
	})
	set := newSet(txs)
	set.Columns, set.Graph = s.Columns(), dataset.Graph{Edges: edges, Outside: make([]int32, len(txs))}
	for row, tx := range txs {
		set.Graph.Outside[row] = nodes[tx].degree
	}
	for _, e := range edges {
		set.Graph.Outside[e.From]--
		set.Graph.Outside[e.To]--
	}
	var err error
	set.X, err = s.Rows(ctx, txs)
	return set, err
}

// extend adds a row's edges but for those to earlier rows, which have added
// theirs, and the transactions that they reach.
func extend(nodes map[schema.Pos]*node, txs []schema.Pos, edges []dataset.Edge, row int32) ([]schema.Pos, []dataset.Edge) {
	tx := txs[row]
	for _, other := range nodes[tx].picked {
		n := nodes[other]
		if _, mutual := slices.BinarySearch(n.picked, tx); !mutual || n.row >= 0 && n.row < row {
			continue
		}
		if n.row < 0 {
			n.row, txs = int32(len(txs)), append(txs, other)
		}
		if other < tx {
			edges = append(edges, dataset.Edge{From: n.row, To: row})
		} else {
			edges = append(edges, dataset.Edge{From: row, To: n.row})
		}
	}
	return txs, edges
}

// visit adds to nodes those of some transactions that it lacks.
func (s *Source) visit(ctx context.Context, nodes map[schema.Pos]*node, txs []schema.Pos, fanout int, seed uint64) error {
	txs = slices.DeleteFunc(distinct(slices.Clone(txs)), func(tx schema.Pos) bool { return nodes[tx] != nil })
	found := make([]node, len(txs))
	for i, tx := range txs {
		nodes[tx] = &found[i]
	}
	h := s.held.Load()
	rest, places := h.split(txs, func(i int) { found[i] = newNode(txs[i], h.neighbours(txs[i]), fanout, seed) })
	return s.scattered(ctx, rest, func(ctx context.Context, b *batch, items []int) error {
		if err := b.follow(ctx, s.view, false); err != nil {
			return err
		}
		for i, item := range items {
			found[places[item]] = newNode(rest[item], b.appendNeighbours(nil, i), fanout, seed)
		}
		return nil
	})
}

func newNode(tx schema.Pos, others []schema.Pos, fanout int, seed uint64) node {
	return node{degree: int32(len(others)), picked: pick(tx, others, fanout, seed), row: -1}
}

func pick(tx schema.Pos, others []schema.Pos, fanout int, seed uint64) []schema.Pos {
	if len(others) <= fanout {
		return others
	}
	ranked := make([]schema.Entry, len(others))
	for i, other := range others {
		ranked[i] = schema.Entry{Key: rank(seed, min(tx, other), max(tx, other)), Pos: other}
	}
	slices.SortFunc(ranked, byRank)
	picked := make([]schema.Pos, fanout)
	for i := range picked {
		picked[i] = ranked[i].Pos
	}
	return distinct(picked)
}

// rank puts transactions, or edges, in a random order that the seed fixes.
func rank(seed uint64, positions ...schema.Pos) uint64 {
	return xxh3.HashSeed(table.Bytes(positions), seed)
}

func byRank(a, b schema.Entry) int {
	return cmp.Or(cmp.Compare(a.Key, b.Key), cmp.Compare(a.Pos, b.Pos))
}
