package entity

import (
	"context"
	"errors"
	"slices"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
)

// ErrNoMember is a page that starts outside the entity.
var ErrNoMember = errors.New("the address is no member of the entity")

// Members lists up to n members from one on, scripts with no address included.
// The order is fixed, and starts with the ID. Without layers a page costs the
// same wherever it lies, and however large the entity is.
func (e *Entity) Members(ctx context.Context, from schema.Pos, n int) (members []schema.Pos, err error) {
	if e.Layered == nil {
		return e.walk(ctx, from, n)
	}
	if !e.Layered.Holds(from) || e.Layered.Entity(from) != e.ID {
		return nil, ErrNoMember
	}
	for member := range e.Layered.Members(from) {
		if members = append(members, member); len(members) == n {
			break
		}
	}
	return members, nil
}

// branch stands for an address, or for all that joined it after a position.
type branch struct {
	address, after schema.Pos
	rest           bool
}

// walk takes the tree of merges depth first: an address, then each entity that
// it gained. Every round opens one level of all the branches that the page may need.
func (e *Entity) walk(ctx context.Context, from schema.Pos, n int) ([]schema.Pos, error) {
	page := []branch{{address: from}, {address: from, rest: true}}
	for at := from; at != e.ID; {
		var lost *schema.Merge
		if err := graph.Find(ctx, e.View, schema.Merges, []schema.Pos{at}, graph.Lookup{}, func(_ int, m *schema.Merge) { lost = m }); err != nil {
			return nil, err
		} else if lost == nil {
			return nil, ErrNoMember
		}
		page, at = append(page, branch{lost.Winner, lost.Input, true}), lost.Winner
	}
	for {
		open := slices.DeleteFunc(slices.Clone(page), func(b branch) bool { return !b.rest })
		if len(open) == 0 {
			return graph.Column(page, func(b *branch) schema.Pos { return b.address }), nil
		}
		gained := make([][]schema.Pos, len(open))
		later := graph.Lookup{Limit: n, Within: func(i int) graph.Range { return graph.Range{From: open[i].after + 1, To: schema.End} }}
		winners := graph.Column(open, func(b *branch) schema.Pos { return b.address })
		if err := graph.Find(ctx, e.View, schema.Gains, winners, later, func(i int, g *schema.Gain) { gained[i] = append(gained[i], g.Loser) }); err != nil {
			return nil, err
		}
		page = opened(page, gained, n)
	}
}

// opened puts the gains in place of their branches, up to the nth address.
func opened(page []branch, gained [][]schema.Pos, n int) (next []branch) {
	for _, b := range page {
		addresses := []schema.Pos{b.address}
		if b.rest {
			addresses, gained = gained[0], gained[1:]
		}
		for _, address := range addresses {
			next = append(next, branch{address: address})
			if n--; n == 0 {
				return next
			}
			if b.rest {
				next = append(next, branch{address: address, rest: true})
			}
		}
	}
	return next
}
