package lineage

import (
	"cmp"
	"context"
	"slices"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/parallel"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/nn/nets"
)

// Width caps a level: it is the transactions that the largest so many coins of the level before lead to.
const Width = 8

// The more roots a forest has, the more pages and nodes they share. Each adds up to 150 KB.
const fewestRoots, mostRoots = 64, 2048

// Rows gives the levels of some transactions, in the order asked. Levels past a tree's end are zeros.
func Rows(ctx context.Context, v *graph.View, txs []schema.Pos) (dataset.Matrix, error) {
	x := dataset.NewMatrix(len(txs), nets.Levels*LevelWidth)
	return x, parallel.Batches(ctx, len(txs), fewestRoots, mostRoots, func(ctx context.Context, from, to int) error {
		f := &forest{view: v, nodes: map[schema.Pos]*node{}}
		return f.grow(ctx, txs[from:to], x.Slice(from, to))
	})
}

// forest advances many trees together, so a level costs a few batched reads
// however many there are. It reads no transaction, and follows no link, twice.
type forest struct {
	view    *graph.View
	nodes   map[schema.Pos]*node
	scratch side
}

func (f *forest) grow(ctx context.Context, txs []schema.Pos, x dataset.Matrix) error {
	roots, err := f.load(ctx, txs)
	if err != nil {
		return err
	}
	levels, chosen := make([][]*node, len(roots)), make([][]*link, len(roots))
	for way, tree := range trees {
		for i, root := range roots {
			levels[i] = append(levels[i][:0], root)
		}
		for depth := range tree.levels {
			for i, level := range levels {
				if len(level) > 0 {
					describe(x.Row(i)[(tree.first+depth)*LevelWidth:], level, way)
				}
			}
			if depth+1 < tree.levels {
				if err := cmp.Or(ctx.Err(), f.advance(ctx, levels, chosen, way)); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// advance replaces each level by the next.
func (f *forest) advance(ctx context.Context, levels [][]*node, chosen [][]*link, way int) error {
	var open []*link
	for i, level := range levels {
		chosen[i] = largest(chosen[i][:0], level, way)
		for _, l := range chosen[i] {
			if !l.asked {
				l.asked, open = true, append(open, l)
			}
		}
	}
	if err := f.follow(ctx, open, way); err != nil {
		return err
	}
	for i := range levels {
		levels[i] = levels[i][:0]
		for _, l := range chosen[i] {
			if !slices.Contains(levels[i], l.to) {
				levels[i] = append(levels[i], l.to)
			}
		}
	}
	return nil
}

// largest appends the Width largest links of a level, in order.
func largest(links []*link, level []*node, way int) []*link {
	for _, n := range level {
		for i := range n.links[way] {
			l := &n.links[way][i]
			at, _ := slices.BinarySearchFunc(links, l, largestFirst)
			if at == Width {
				break
			}
			links = slices.Insert(links[:min(len(links), Width-1)], at, l)
		}
	}
	return links
}

func (f *forest) follow(ctx context.Context, links []*link, way int) error {
	slices.SortFunc(links, func(a, b *link) int { return cmp.Compare(a.end, b.end) })
	ends, txs := graph.Column(links, func(l **link) schema.Pos { return (*l).end }), []schema.Pos(nil)
	if way == back {
		outputs, err := graph.Get(ctx, f.view, schema.Outputs, ends)
		if err != nil {
			return err
		}
		txs = graph.Column(outputs, func(o *schema.Output) schema.Pos { return o.Tx })
	} else {
		inputs, err := graph.Get(ctx, f.view, schema.Inputs, ends)
		if err != nil {
			return err
		}
		txs = graph.Column(inputs, func(in *schema.Input) schema.Pos { return in.Tx })
	}
	nodes, err := f.load(ctx, txs)
	for i, n := range nodes {
		links[i].to = n
	}
	return err
}

// load gives each transaction's node, and reads those that are new.
func (f *forest) load(ctx context.Context, txs []schema.Pos) ([]*node, error) {
	var unread []schema.Pos
	var fresh []*node
	nodes := graph.Column(txs, func(tx *schema.Pos) *node {
		n := f.nodes[*tx]
		if n == nil {
			n = new(node)
			f.nodes[*tx], unread, fresh = n, append(unread, *tx), append(fresh, n)
		}
		return n
	})
	whole, err := f.view.Transactions(ctx, unread)
	if err != nil {
		return nil, err
	}
	details, err := graph.Get(ctx, f.view, schema.Details, unread)
	if err != nil {
		return nil, err
	}
	for i, n := range fresh {
		n.measure(&whole[i], &details[i], &f.scratch)
	}
	return nodes, nil
}
