// Package addresses gives models their rows when a row is an address. A key is
// the position at which the address first appears, and a step is that height.
// No feature reads a label, and none is an id, a height or a date.
//
//   - columns.go, profile.go, read.go: an address's own columns, and how they are read
//   - entity.go, measures.go: those of its entity, and of its place in the graph
//   - claims.go, classes.go, labelled.go, kept.go: which addresses a model learns from
package addresses

import (
	"context"
	"slices"
	"strings"

	"github.com/btcsuite/btcd/chaincfg/v2"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/memo"
	"github.com/assay-btc/assay/internal/network"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/script"
	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/graphs"
	"github.com/assay-btc/assay/services/trainer/rows"
)

// Version rises whenever the same graph can give other values in a column.
const Version = 1

// Source is the addresses of a pinned graph. It implements rows.Source.
type Source struct {
	*rows.Pin
	params   *chaincfg.Params
	groups   []string
	measures memo.Cache[struct{}, *measures]
}

// New prepares some of Groups, given in any order. It reads nothing.
func New(pin *rows.Pin, groups []string) (*Source, error) {
	params, err := network.Params(pin.View().Network)
	return &Source{Pin: pin, params: params, groups: groups}, err
}

func (s *Source) has(group string) bool { return slices.Contains(s.groups, group) }

// Columns implements rows.Source.
func (s *Source) Columns() (names []string) {
	for _, group := range Groups {
		if s.has(group) {
			names = append(names, graph.Column(columnsOf[group], func(c *column) string { return c.name })...)
		}
	}
	return names
}

// Version implements rows.Source.
func (s *Source) Version() int { return Version }

// Large implements rows.Source. An address has no neighbourhood.
func (s *Source) Large() bool { return false }

// Until implements rows.Source.
func (s *Source) Until(ctx context.Context, height int32) (rows.Source, error) {
	pin, err := s.Pin.Until(ctx, int64(height))
	return &Source{Pin: pin, params: s.params, groups: s.groups}, err
}

// Around implements rows.Source.
func (s *Source) Around(ctx context.Context, keys []uint64, _ rows.Reach) (*dataset.Set, error) {
	set := &dataset.Set{Keys: keys}
	return set, s.Read(ctx, func(v *graph.View) (err error) {
		set.X, err = s.matrix(ctx, v, rows.Positions(keys))
		return err
	})
}

func (s *Source) matrix(ctx context.Context, v *graph.View, addresses []schema.Pos) (x dataset.Matrix, err error) {
	var own []column
	for _, group := range []string{Activity, Habits} {
		if s.has(group) {
			own = append(own, columnsOf[group]...)
		}
	}
	if x, err = profiled(ctx, v, addresses, own); err == nil && s.has(Entity) {
		var more dataset.Matrix
		if more, err = entityRows(ctx, v, addresses); err == nil {
			x = x.Beside(more)
		}
	}
	if err != nil || !s.has(Graph) {
		return x, err
	}
	m, err := s.measures.Get(ctx, struct{}{}, func() (*measures, error) {
		return graphs.InTurn(ctx, func(ctx context.Context) (*measures, error) { return measureAll(ctx, v) })
	})
	if err != nil {
		return x, err
	}
	return x.Beside(m.rows(addresses)), nil
}

// Find implements rows.Source.
func (s *Source) Find(ctx context.Context, ids []string) (keys []uint64, err error) {
	scripts := graph.Column(ids, func(id *string) []byte {
		key, _ := script.ParseAddress(strings.TrimSpace(*id), s.params)
		return key
	})
	err = s.Read(ctx, func(v *graph.View) error {
		found, err := v.FindAddresses(ctx, scripts)
		keys = graph.Column(found, func(p *schema.Pos) uint64 { return uint64(*p) })
		return err
	})
	for i := range keys {
		if keys[i] == 0 || len(scripts[i]) == 0 {
			keys[i] = rows.Missing
		}
	}
	return keys, err
}

// Names implements rows.Source. A script that has no printable form has no name.
func (s *Source) Names(ctx context.Context, keys []uint64) (names []string, err error) {
	err = s.Read(ctx, func(v *graph.View) error {
		scripts, err := v.Keys(ctx, rows.Positions(keys))
		names = graph.Column(scripts, func(key *[]byte) string {
			name, _ := script.Address(*key, s.params)
			return name
		})
		return err
	})
	return names, err
}

// printable keeps the addresses that have a name.
func (s *Source) printable(ctx context.Context, keys []uint64) (kept []uint64, err error) {
	names, err := s.Names(ctx, keys)
	for i, name := range names {
		if name != "" {
			kept = append(kept, keys[i])
		}
	}
	return kept, err
}

// List implements rows.Source.
func (s *Source) List(ctx context.Context, from, to int64, cursor uint64, limit int) (keys []uint64, next uint64, err error) {
	var items []schema.Item
	err = s.Read(ctx, func(v *graph.View) (err error) {
		items, err = graph.First(ctx, v, schema.Scripts, max(schema.Pos(cursor), schema.BlockStart(min(max(from, 0), s.Height+1))), limit+1)
		return err
	})
	if err != nil {
		return nil, rows.Missing, err
	}
	items = slices.DeleteFunc(items, func(i schema.Item) bool { return i.Pos.Height() > to })
	if next = rows.Missing; len(items) > limit {
		items, next = items[:limit], uint64(items[limit].Pos)
	}
	keys, err = s.printable(ctx, graph.Column(items, func(i *schema.Item) uint64 { return uint64(i.Pos) }))
	return keys, next, err
}
