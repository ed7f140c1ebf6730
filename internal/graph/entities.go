package graph

import (
	"context"
	"slices"

	"github.com/assay-btc/assay/internal/schema"
)

// Entities gives the entity of each address: the oldest address joined to it.
func (v *View) Entities(ctx context.Context, addresses []schema.Pos) ([]schema.Pos, error) {
	entities := slices.Clone(addresses)
	for n := range v.Layers {
		layer := Lookup{Layers: v.Layers[n : n+1]}
		var open []int
		for i, e := range entities {
			if e != 0 && e.Height() <= v.Layers[n].To {
				open = append(open, i)
			}
		}
		keys := func() []schema.Pos { return Column(open, func(i *int) schema.Pos { return entities[*i] }) }
		if err := Find(ctx, v, schema.Roots, keys(), layer, func(k int, r *schema.Root) { entities[open[k]] = r.Entity }); err != nil {
			return nil, err
		}
		for len(open) > 0 {
			var moved []int
			err := Find(ctx, v, schema.Merges, keys(), layer, func(k int, m *schema.Merge) {
				entities[open[k]], moved = m.Winner, append(moved, open[k])
			})
			if err != nil {
				return nil, err
			}
			open = moved
		}
	}
	return entities, nil
}

// Sizes counts the printable addresses of each entity, or gives alone for one
// that nothing has joined.
func (v *View) Sizes(ctx context.Context, entities []schema.Pos, alone int64) ([]int64, error) {
	sizes := slices.Repeat([]int64{alone}, len(entities))
	return sizes, Find(ctx, v, schema.Gains, entities, Lookup{Limit: 1, Last: true}, func(i int, g *schema.Gain) { sizes[i] = int64(g.Size) })
}

// Members lists the addresses of each entity, itself first. It stops adding to
// a list once that has limit of them, if limit is not 0.
func (v *View) Members(ctx context.Context, entities []schema.Pos, limit int) ([][]schema.Pos, error) {
	members := make([][]schema.Pos, len(entities))
	open, items := entities, make([]int, len(entities))
	for i, entity := range entities {
		members[i], items[i] = []schema.Pos{entity}, i
	}
	for len(open) > 0 {
		var next []schema.Pos
		var nextItems []int
		err := Find(ctx, v, schema.Gains, open, Lookup{Limit: limit}, func(k int, g *schema.Gain) {
			if i := items[k]; limit == 0 || len(members[i]) < limit {
				members[i], next, nextItems = append(members[i], g.Loser), append(next, g.Loser), append(nextItems, i)
			}
		})
		if err != nil {
			return nil, err
		}
		open, items = next, nextItems
	}
	return members, nil
}
