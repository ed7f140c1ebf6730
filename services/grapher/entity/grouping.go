// Package entity answers questions about one entity: its members, what it paid
// and was paid, and why two addresses are in it.
package entity

import (
	"context"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/services/grapher/layers"
)

// Grouping is one way to group a graph's addresses into entities.
type Grouping struct {
	View *graph.View
	// Layered is nil for the default entities.
	Layered *layers.Result
}

// Entities gives the entity of each address, and 0 for 0.
func (g Grouping) Entities(ctx context.Context, addresses []schema.Pos) ([]schema.Pos, error) {
	if g.Layered == nil {
		return g.View.Entities(ctx, addresses)
	}
	return graph.Column(addresses, func(a *schema.Pos) schema.Pos {
		if *a == 0 {
			return 0
		}
		return g.Layered.Entity(*a)
	}), nil
}

// Sizes counts the printable addresses of each entity, but gives 1 for a lone script.
func (g Grouping) Sizes(ctx context.Context, entities []schema.Pos) ([]int64, error) {
	if g.Layered == nil {
		return g.View.Sizes(ctx, entities, 1)
	}
	return graph.Column(entities, func(e *schema.Pos) int64 { return max(1, g.Layered.Size(*e)) }), nil
}

// Entity is an entity of a Grouping.
type Entity struct {
	Grouping
	ID   schema.Pos
	Size int64
	// alone, if not 0, is its one address, and its ID is then that of no entity.
	alone schema.Pos
}

// Of finds an address's entity.
func (g Grouping) Of(ctx context.Context, address schema.Pos) (*Entity, error) {
	ids, err := g.Entities(ctx, []schema.Pos{address})
	if err != nil {
		return nil, err
	}
	sizes, err := g.Sizes(ctx, ids)
	return &Entity{Grouping: g, ID: ids[0], Size: sizes[0]}, err
}
