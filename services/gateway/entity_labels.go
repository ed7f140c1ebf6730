package gateway

import (
	"context"
	"maps"
	"slices"

	"github.com/assay-btc/assay/internal/labels"
	"github.com/assay-btc/assay/internal/schema"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

const (
	maxEntityLabels    = 100
	maxNeighbourLabels = 5
)

// borneLabels is what the members of one entity bear. Nil is none.
type borneLabels struct {
	first    []labels.Label
	count    int64
	conflict bool
}

func summarise(all []labels.Label) *borneLabels {
	labels.Sort(all)
	return &borneLabels{slices.Clone(all[:min(len(all), maxEntityLabels)]), int64(len(all)), labels.Conflict(all)}
}

func (b *borneLabels) messages(limit int) (first []*assayv1.Label, count int64, conflict bool) {
	if b == nil {
		return nil, 0, false
	}
	return labelMessages(b.first[:min(len(b.first), limit)]), b.count, b.conflict
}

// labelsByEntity gathers every label by entity, each once, via the oldest member that bears it.
func (q *query) labelsByEntity(ctx context.Context, g *grouping) (map[schema.Pos]*borneLabels, error) {
	placed, err := q.placedLabels(ctx)
	if err != nil {
		return nil, err
	}
	return g.labels.Get(ctx, placed.Version(), func() (map[schema.Pos]*borneLabels, error) {
		addresses := slices.Sorted(maps.Keys(placed.ByAddress))
		entities, err := g.Entities(ctx, addresses)
		if err != nil {
			return nil, err
		}
		keys, err := q.Keys(ctx, addresses)
		if err != nil {
			return nil, err
		}
		members := map[schema.Pos][]int{}
		for i, entity := range entities {
			members[entity] = append(members[entity], i)
		}
		borne := make(map[schema.Pos]*borneLabels, len(members))
		for entity, bearers := range members {
			var all []labels.Label
			seen := map[labels.Label]bool{}
			for _, i := range bearers {
				for _, l := range placed.ByAddress[addresses[i]] {
					if !seen[l] {
						seen[l] = true
						l.Via = q.name(keys[i])
						all = append(all, l)
					}
				}
			}
			borne[entity] = summarise(all)
		}
		return borne, nil
	})
}
