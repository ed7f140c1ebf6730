package cluster

import (
	"context"
	"fmt"

	"github.com/assay-btc/assay/internal/build"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/sets"
)

// plant makes the forest as it stands below the layer.
func (c *clusterer) plant(ctx context.Context) error {
	unprintable := map[schema.Pos]bool{}
	err := build.Turns[batch]{
		Before: func(file int, b *batch) error { return c.read(ctx, file, b) },
		InOrder: func(file int, b *batch) error {
			c.Progress(int64(file+1), 2*int64(len(c.files)), "files")
			for _, e := range b.edges.Rows {
				c.members.Add(e.First)
				c.members.Add(e.Address)
				if e.Unprintable != 0 {
					unprintable[e.First], unprintable[e.Address] = e.Unprintable&1 != 0, e.Unprintable&2 != 0
				}
			}
			return nil
		},
	}.Run(ctx, len(c.files))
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
