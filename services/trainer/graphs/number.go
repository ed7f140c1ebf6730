package graphs

import (
	"context"
	"math"

	"github.com/assay-btc/assay/internal/parallel"
	"github.com/assay-btc/assay/internal/schema"
)

const addressesAtOnce = 1 << 15

// number gives a graph its keys. It also gives the node of each rank in seen, or nil if that is the rank itself.
func (b *builder) number(ctx context.Context) (g *Graph, node []int32, err error) {
	seen := b.seen.seal()
	if most := max(seen, b.txs.slots()); most >= math.MaxInt32 {
		return nil, nil, b.check(most, 0)
	}
	g = &Graph{nodes: b.seen}
	switch b.kind {
	case Addresses:
		g.Keys = b.seen.positions(seen)
	case Entities:
		node, err = b.entities(ctx, g, b.seen.positions(seen))
		g.addresses, g.holders = b.seen, node
	case Transactions:
		g.nodes, node = newRanks(b.txs), make([]int32, 0, seen)
		for slot := range b.txs.slots() {
			g.nodes.mark(slot)
		}
		g.Keys = g.nodes.positions(g.nodes.seal())
		for i := range b.windows {
			w := &b.windows[i]
			for _, e := range w.payees {
				node = append(node, int32(w.firstTx)+e.tx())
			}
		}
	}
	return g, node, err
}

// entities overwrites the addresses.
func (b *builder) entities(ctx context.Context, g *Graph, addresses []schema.Pos) ([]int32, error) {
	g.nodes = newRanks(b.seen.layout)
	err := parallel.Batches(ctx, len(addresses), addressesAtOnce, addressesAtOnce, func(ctx context.Context, from, to int) error {
		some := addresses[from:to]
		entities, err := b.view.Entities(ctx, some)
		for i, entity := range entities {
			slot, _ := g.nodes.slot(entity) // it is no younger than its address
			g.nodes.mark(slot)
			some[i] = entity
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	g.Keys = g.nodes.positions(g.nodes.seal())
	node := make([]int32, len(addresses))
	for i, entity := range addresses {
		node[i], _ = g.nodes.find(entity)
	}
	return node, nil
}
