package watch

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
)

// kin holds the entities on the way from each extended target's address to its
// entity of today, each with the block from which it has held the target. So an
// address counts from the block that joins it, however the scans were cut.
type kin map[schema.Pos]map[target]int64

func (k kin) add(entity schema.Pos, t target, height int64) (changed bool) {
	if since, known := k[entity][t]; known && since <= height {
		return false
	}
	if k[entity] == nil {
		k[entity] = map[target]int64{}
	}
	k[entity][t] = height
	return true
}

func (k kin) merge(m *schema.Merge) (changed bool) {
	for t := range k[m.Loser] {
		changed = k.add(m.Winner, t, m.Input.Height()) || changed
	}
	return changed
}

// climb follows the merges of the whole graph.
func (k kin) climb(ctx context.Context, v *graph.View) error {
	for open := slices.Collect(maps.Keys(k)); len(open) > 0; {
		var next []schema.Pos
		err := graph.Find(ctx, v, schema.Merges, open, graph.Lookup{}, func(_ int, m *schema.Merge) {
			if k.merge(m) {
				next = append(next, m.Winner)
			}
		})
		if err != nil {
			return err
		}
		slices.Sort(next)
		open = slices.Compact(next)
	}
	return nil
}

// extend follows the merges from a block on.
func (k kin) extend(ctx context.Context, v *graph.View, from int64) error {
	if len(k) == 0 {
		return nil
	}
	var merges []schema.Merge
	layers := slices.DeleteFunc(slices.Clone(v.Layers), func(l graph.Layer) bool { return l.To < from })
	if layers[0].From < from { // reading that layer would cost more than the new blocks
		return k.climb(ctx, v)
	}
	err := graph.Sweep(ctx, v, schema.Merges, layers, 0, uint64(schema.End), func(m *schema.Merge) { merges = append(merges, *m) })
	slices.SortFunc(merges, func(a, b schema.Merge) int { return cmp.Compare(a.Input, b.Input) })
	for i := range merges {
		k.merge(&merges[i])
	}
	return err
}

// of gives those of some distinct addresses that share an entity with targets,
// and for each target the block since which they have. That is exact for blocks from on.
func (k kin) of(ctx context.Context, v *graph.View, addresses []schema.Pos, from int64) (kin, error) {
	entities, err := v.Entities(ctx, addresses)
	if err != nil {
		return nil, err
	}
	type climber struct {
		address, at schema.Pos
		since       int64
	}
	found := kin{}
	var open []climber
	for i, entity := range entities {
		if k[entity] != nil && from == v.Height() {
			found[addresses[i]] = k[entity]
		} else if k[entity] != nil {
			open = append(open, climber{addresses[i], addresses[i], 0})
		}
	}
	for len(open) > 0 && err == nil {
		var next []climber
		for _, c := range open {
			for t, since := range k[c.at] {
				found.add(c.address, t, max(since, c.since))
			}
		}
		err = graph.Find(ctx, v, schema.Merges, graph.Column(open, func(c *climber) schema.Pos { return c.at }), graph.Lookup{}, func(i int, m *schema.Merge) {
			next = append(next, climber{open[i].address, m.Winner, m.Input.Height()})
		})
		open = next
	}
	return found, err
}
