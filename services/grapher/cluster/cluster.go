// Package cluster is the stage that joins addresses into entities. It takes
// the merge edges in order of position and logs each one that joins two sets.
// The log is the same however the blocks were cut into scans.
package cluster

import (
	"context"
	"fmt"
	"slices"

	"github.com/assay-btc/assay/internal/build"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/sets"
	"github.com/assay-btc/assay/internal/shuffle"
	"github.com/assay-btc/assay/internal/table"
)

const (
	// The Roots shortcut is taken this many blocks below a layer's top, so that
	// it survives any usual reorg.
	shortcutDepth = 144
	// batch edges wait for memory together.
	batch     = sets.MaxWarm / 2
	flushRows = 1 << 18
)

var digestMerge = schema.Merges.Digester()

type clusterer struct {
	*build.Attempt
	members *sets.Members
	forest  sets.Forest

	merges  build.Outlet[schema.Merge]
	gains   build.Outlet[schema.Gain]
	roots   build.Outlet[schema.Root]
	ledger  schema.Ledger
	pending int
	read    int64  // files of edges, over both passes
	sink    uint32 // keeps the compiler from dropping the loads that warm the cache
	named   [1 << 14]struct {
		root    uint32
		address schema.Pos
	}
	last schema.Merge // here, so that digesting it allocates nothing
}

// Run clusters the whole layer. It reads the edges twice, and so holds only
// the addresses that they name.
func Run(ctx context.Context, a *build.Attempt) error {
	c := &clusterer{Attempt: a, members: sets.NewMembers(a.To())}
	build.Merges.Open(&c.merges, a.Build)
	build.Gains.Open(&c.gains, a.Build)
	build.Roots.Open(&c.roots, a.Build)
	if err := c.plant(ctx); err != nil {
		return err
	}
	shortcut := schema.End
	if a.To()-shortcutDepth >= a.From() {
		shortcut = schema.BlockEnd(a.To() - shortcutDepth)
	}
	err := c.eachBatch(ctx, func(edges []build.Edge) error {
		var numbers [2 * batch]uint32
		for some := range slices.Chunk(edges, batch) {
			for i := range some {
				numbers[2*i], numbers[2*i+1] = c.members.Number(some[i].First), c.members.Number(some[i].Address)
			}
			c.sink += c.forest.Warm(numbers[:2*len(some)])
			for i := range some {
				if some[i].Input > shortcut {
					if err := c.emitRoots(ctx, shortcut); err != nil {
						return err
					}
					shortcut = schema.End
				}
				c.merge(&some[i], numbers[2*i], numbers[2*i+1])
			}
		}
		return c.flush(ctx, flushRows)
	})
	if err == nil && shortcut != schema.End {
		err = c.emitRoots(ctx, shortcut)
	}
	if err != nil {
		return err
	}
	return c.flush(ctx, 0)
}

func (c *clusterer) eachBatch(ctx context.Context, use func([]build.Edge) error) error {
	var inbox shuffle.Inbox
	var edges table.Table[build.Edge]
	files := c.Files(c.Edges())
	for i := range files {
		file := files[i : i+1]
		c.read++
		c.Progress(c.read, 2*int64(len(files)), "files")
		if err := inbox.Gather(ctx, c.View.Set, c.Edges(), 0, file); err != nil {
			return err
		}
		if err := build.MergeEdges.Each(&inbox, 0, &edges, func() error { return use(edges.Rows) }); err != nil {
			return err
		}
	}
	return nil
}

// plant makes the forest as it stands below the layer.
func (c *clusterer) plant(ctx context.Context) error {
	unprintable := map[schema.Pos]bool{}
	err := c.eachBatch(ctx, func(edges []build.Edge) error {
		for _, e := range edges {
			c.members.Add(e.First)
			c.members.Add(e.Address)
			if e.Unprintable != 0 {
				unprintable[e.First], unprintable[e.Address] = e.Unprintable&1 != 0, e.Unprintable&2 != 0
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	older := c.members.Below(schema.BlockStart(c.From()))
	entities, err := c.View.Entities(ctx, older)
	if err != nil {
		return err
	}
	sizes, err := c.View.Sizes(ctx, entities, -1)
	if err != nil {
		return err
	}
	for _, entity := range entities {
		c.members.Add(entity)
	}
	if c.members.Seal(); c.members.Count >= sets.MaxMembers {
		return fmt.Errorf("one layer cannot join more than %d addresses; scan in parts with --to", sets.MaxMembers)
	}
	c.forest = sets.NewForest(c.members.Count)
	for address, is := range unprintable {
		if is {
			c.forest.Resize(c.members.Number(address), 0)
		}
	}
	for i, address := range older {
		root := c.members.Number(entities[i])
		if sizes[i] >= 0 {
			c.forest.Resize(root, uint32(sizes[i]))
		}
		if address != entities[i] {
			c.forest[c.members.Number(address)] = root
		}
	}
	return nil
}

func (c *clusterer) merge(e *build.Edge, a, b uint32) {
	rootA, rootB := c.forest.Find(a), c.forest.Find(b)
	if rootA == rootB {
		return
	}
	m := &c.last
	*m = schema.Merge{Winner: e.First, Input: e.Input, Loser: e.Address}
	if rootA != a {
		m.Winner = c.address(rootA)
	}
	if rootB != b {
		m.Loser = c.address(rootB)
	}
	if rootA > rootB {
		rootA, rootB, m.Winner, m.Loser = rootB, rootA, m.Loser, m.Winner
	}
	counts := c.ledger.At(e.Input)
	if c.forest.Size(rootA) > 0 && c.forest.Size(rootB) > 0 {
		counts.Merged++
	}
	digestMerge(&counts.Digest, m)
	c.forest.Join(rootA, rootB)
	c.merges.Emit(uint64(m.Loser), *m)
	c.gains.Emit(uint64(m.Winner), schema.Gain{Winner: m.Winner, Input: e.Input, Loser: m.Loser, Size: uint64(c.forest.Size(rootA))})
	c.pending += 2
}

// address names a root. Merges keep coming back to the same few.
func (c *clusterer) address(root uint32) schema.Pos {
	known := &c.named[root%uint32(len(c.named))]
	if known.address == 0 || known.root != root {
		known.root, known.address = root, c.members.Address(root)
	}
	return known.address
}

func (c *clusterer) emitRoots(ctx context.Context, at schema.Pos) error {
	for number, address := range c.members.All() {
		if root := c.forest.Find(number); root != number {
			c.roots.Emit(uint64(address), schema.Root{Address: address, At: at, Entity: c.address(root)})
			c.pending++
			if err := c.flush(ctx, flushRows); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *clusterer) flush(ctx context.Context, atLeast int) error {
	if c.pending <= atLeast {
		return nil
	}
	ledger := c.ledger
	c.ledger, c.pending = c.ledger[:0], 0
	return c.SendTallies(ctx, ledger, &c.merges, &c.gains, &c.roots)
}
