package cluster

import (
	"context"

	"github.com/assay-btc/assay/internal/build"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/sets"
)

// namer remembers the addresses of roots, since merges keep coming back to the same few.
type namer [1 << 14]struct {
	root    uint32
	address schema.Pos
}

func (n *namer) address(members *sets.Members, root uint32) schema.Pos {
	known := &n[root%uint32(len(n))]
	if known.address == 0 || known.root != root {
		known.root, known.address = root, members.Address(root)
	}
	return known.address
}

// sendRoots records each member's entity as the forest has it now.
func (c *clusterer) sendRoots(ctx context.Context, at schema.Pos) error {
	const perFile = 1 << 18
	type share struct {
		namer
		post  build.Post
		roots build.Outlet[schema.Root]
	}
	c.forest.Flatten()
	return build.Turns[share]{
		InOrder: func(_ int, s *share) error { s.post.Reserve(c.Attempt, c.Runs()); return nil },
		After: func(file int, s *share) error {
			build.Roots.Open(&s.roots, c.Build)
			first := uint32(file * perFile)
			for number, address := range c.members.Between(first, first+perFile) {
				if root := c.forest[number]; root < number {
					s.roots.Emit(uint64(address), schema.Root{Address: address, At: at, Entity: s.address(c.members, root)})
				}
			}
			return s.post.Send(ctx, &s.roots)
		},
	}.Run(ctx, (int(c.members.Count)+perFile-1)/perFile)
}
