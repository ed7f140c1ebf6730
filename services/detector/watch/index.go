package watch

import (
	"context"
	"fmt"
	"slices"

	"github.com/assay-btc/assay/internal/alerts"
	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
)

// target is what an address stands for: an address or entity of one watch, or a category.
type target struct {
	watch    int // in pass.watches; -1 for a category
	name     string
	extended bool // to the address's entity
}

// index says which targets each address on the chain stands for. A process
// keeps it from block to block, and adds only what the new blocks bring.
type index struct {
	basis    string
	tip      []alerts.Mark
	unplaced map[string][]target // by key
	own      map[schema.Pos][]target
	kin      kin
}

// indexed brings an index up to the pass's graph, or makes a new one.
func (p *pass) indexed(ctx context.Context, x *index) (*index, error) {
	basis := fmt.Sprint(p.ID, " ", p.head.Watches, " ", p.labels.Version())
	tip, err := marksAt(ctx, p.View, []int64{p.Height()})
	if err != nil {
		return nil, err
	}
	if x != nil && x.basis == basis && x.tip[0].Height <= p.Height() {
		if fork, err := forkOf(ctx, p.View, x.tip); err != nil {
			return nil, err
		} else if fork == never {
			from := x.tip[0].Height + 1
			x.tip = tip
			return x, x.extend(ctx, p.View, from)
		}
	}
	x = &index{basis: basis, tip: tip, unplaced: p.targets(), own: map[schema.Pos][]target{}, kin: kin{}}
	keys := make([][]byte, 0, len(x.unplaced))
	for key := range x.unplaced {
		keys = append(keys, []byte(key))
	}
	found, err := p.FindAddresses(ctx, keys)
	if err != nil {
		return nil, err
	}
	for i, address := range found {
		if address != 0 {
			x.place(keys[i], address)
		}
	}
	return x, x.kin.climb(ctx, p.View)
}

func (p *pass) targets() map[string][]target {
	targets, categories := map[string][]target{}, map[string]bool{}
	for i := range p.watches {
		w := &p.watches[i]
		for _, a := range p.lists[p.listName(i)] {
			targets[string(a.key)] = append(targets[string(a.key)], target{i, a.address, w.Entity})
		}
		if w.Category != "" {
			categories[w.Category] = true
		}
	}
	if len(categories) > 0 {
		for key, l := range p.labels.Addresses() {
			if t := (target{-1, string(l.Category), l.WholeEntity}); categories[t.name] && !slices.Contains(targets[string(key)], t) {
				targets[string(key)] = append(targets[string(key)], t)
			}
		}
	}
	return targets
}

func (x *index) place(key []byte, address schema.Pos) {
	targets, wanted := x.unplaced[string(key)]
	if !wanted {
		return
	}
	delete(x.unplaced, string(key))
	x.own[address] = targets
	for _, t := range targets {
		if t.extended {
			x.kin.add(address, t, 0)
		}
	}
}

func (x *index) extend(ctx context.Context, v *graph.View, from int64) error {
	if from > v.Height() {
		return nil
	}
	if len(x.unplaced) > 0 {
		err := graph.Scan(ctx, v, schema.Scripts, []graph.Range{graph.Heights(from, v.Height())}, func(_ int, row *schema.Item, key []byte) { x.place(key, row.Pos) })
		if err != nil {
			return err
		}
	}
	return x.kin.extend(ctx, v, from)
}
