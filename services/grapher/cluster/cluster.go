// Package cluster is the stage that joins addresses into entities. It takes
// the merge edges in order of position and logs each one that joins two sets.
// The log is the same however the blocks were cut into scans.
//
// Only the union-find itself needs that order. Reading and numbering the edges,
// and naming and sending the merges, are spread over the cores.
package cluster

import (
	"context"
	"slices"
	"sort"

	"github.com/assay-btc/assay/internal/build"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/sets"
	"github.com/assay-btc/assay/internal/shuffle"
	"github.com/assay-btc/assay/internal/table"
)

// The Roots shortcut is taken this many blocks below a layer's top, so that it survives any usual reorg.
const shortcutDepth = 144

var digestMerge = schema.Merges.Digester()

type clusterer struct {
	*build.Attempt
	files   []string // of edges
	members *sets.Members
	forest  sets.Forest
	sink    uint32 // keeps the compiler from dropping the loads that warm the cache
}

// batch is one file of edges on its way to becoming merges.
type batch struct {
	inbox   shuffle.Inbox
	edges   table.Table[build.Edge]
	numbers []uint32 // of each edge's two addresses
	unions  []union
	namer

	post   build.Post
	merges build.Outlet[schema.Merge]
	gains  build.Outlet[schema.Gain]
	ledger schema.Ledger
	last   schema.Merge // here, so that digesting it allocates nothing
}

// union is an edge that joined two sets, with their roots and the new size.
type union struct {
	edge, winner, loser, size uint32
	counted                   bool // both had an address that can be printed
}

// Run clusters the whole layer. It reads the edges twice, and so holds only
// the addresses that they name.
func Run(ctx context.Context, a *build.Attempt) error {
	c := &clusterer{Attempt: a, files: a.Files(a.Edges()), members: sets.NewMembers(a.To())}
	if err := c.plant(ctx); err != nil {
		return err
	}
	shortcut := schema.End
	if a.To()-shortcutDepth >= a.From() {
		shortcut = schema.BlockEnd(a.To() - shortcutDepth)
	}
	err := build.Turns[batch]{
		Before: func(file int, b *batch) error {
			err := c.read(ctx, file, b)
			b.numbers = table.Grow(b.numbers[:0], 2*len(b.edges.Rows))
			for _, e := range b.edges.Rows {
				b.numbers = append(b.numbers, c.members.Number(e.First), c.members.Number(e.Address))
			}
			return err
		},
		InOrder: func(file int, b *batch) (err error) {
			c.Progress(int64(len(c.files)+file+1), 2*int64(len(c.files)), "files")
			edges := b.edges.Rows
			below := sort.Search(len(edges), func(i int) bool { return edges[i].Input > shortcut })
			b.unions = b.unions[:0]
			if c.unite(b, 0, below); below < len(edges) {
				err, shortcut = c.sendRoots(ctx, shortcut), schema.End
				c.unite(b, below, len(edges))
			}
			if len(b.unions) > 0 {
				b.post.Reserve(a, a.Runs())
			}
			return err
		},
		After: func(_ int, b *batch) error { return c.sendMerges(ctx, b) },
	}.Run(ctx, len(c.files))
	if err == nil && shortcut != schema.End {
		err = c.sendRoots(ctx, shortcut)
	}
	return err
}

func (c *clusterer) read(ctx context.Context, file int, b *batch) error {
	b.edges.Truncate(0)
	if err := b.inbox.Gather(ctx, c.View.Set, c.Edges(), 0, c.files[file:file+1]); err != nil {
		return err
	}
	return build.MergeEdges.Take(&b.inbox, 0, &b.edges)
}

// unite applies some of a batch's edges.
func (c *clusterer) unite(b *batch, edge, end int) {
	for some := range slices.Chunk(b.numbers[2*edge:2*end], sets.MaxWarm) {
		c.sink += c.forest.Warm(some)
		for ; len(some) > 0; some, edge = some[2:], edge+1 {
			x, y := c.forest.Find(some[0]), c.forest.Find(some[1])
			if x == y {
				continue
			}
			winner, loser := min(x, y), max(x, y)
			counted := c.forest.Size(winner) > 0 && c.forest.Size(loser) > 0
			c.forest.Join(winner, loser)
			b.unions = append(b.unions, union{uint32(edge), winner, loser, c.forest.Size(winner), counted})
		}
	}
}

func (c *clusterer) sendMerges(ctx context.Context, b *batch) error {
	if len(b.unions) == 0 {
		return nil
	}
	build.Merges.Open(&b.merges, c.Build)
	build.Gains.Open(&b.gains, c.Build)
	b.ledger = b.ledger[:0]
	for _, u := range b.unions {
		e, m := &b.edges.Rows[u.edge], &b.last
		name := func(root uint32) schema.Pos {
			switch root {
			case b.numbers[2*u.edge+1]:
				return e.Address
			case b.numbers[2*u.edge]:
				return e.First
			}
			return b.address(c.members, root)
		}
		*m = schema.Merge{Loser: name(u.loser), Input: e.Input, Winner: name(u.winner)}
		counts := b.ledger.At(e.Input)
		if digestMerge(&counts.Digest, m); u.counted {
			counts.Merged++
		}
		b.merges.Emit(uint64(m.Loser), *m)
		b.gains.Emit(uint64(m.Winner), schema.Gain{Winner: m.Winner, Input: e.Input, Loser: m.Loser, Size: uint64(u.size)})
	}
	return b.post.Send(ctx, c.Tally(b.ledger), &b.merges, &b.gains)
}
