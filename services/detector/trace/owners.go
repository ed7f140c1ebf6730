package trace

import (
	"context"
	"slices"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/labels"
	"github.com/assay-btc/assay/internal/schema"
)

func service(all []labels.Label) *labels.Label {
	for i := range all {
		if all[i].Category.Service() {
			return &all[i]
		}
	}
	return nil
}

// Owner is what is known of an address's owner.
type Owner struct {
	// Entity is 0 unless the entity has labels.
	Entity schema.Pos
	// Stop is Service, UnnamedService or 0.
	Stop Reason
}

// Owners looks owners up in batches, and remembers them. It serves one request.
type Owners struct {
	*Ground
	cells map[schema.Pos]cell // by position over 64, since neighbours are asked for together
	named map[schema.Pos]schema.Pos
	large map[schema.Pos]bool // by entity
}

// cell has a bit in each word for each of 64 positions.
type cell struct{ known, named, service, unnamed uint64 }

// NewOwners returns a memory with no owner in it.
func (g *Ground) NewOwners() *Owners {
	return &Owners{g, map[schema.Pos]cell{0: {known: 1}}, map[schema.Pos]schema.Pos{}, map[schema.Pos]bool{}}
}

// maxRemembered bounds the memory of owners, which is dropped when it is full.
const maxRemembered = 1 << 21

// Of gives the owner of an address that the last Learn was given.
func (o *Owners) Of(address schema.Pos) (Owner, bool) {
	c, bit := o.cells[address/64], uint64(1)<<(address%64)
	var owner Owner
	if c.named&bit != 0 {
		owner.Entity = o.named[address]
	}
	if c.service&bit != 0 {
		owner.Stop = Service
	} else if c.unnamed&bit != 0 {
		owner.Stop = UnnamedService
	}
	return owner, c.known&bit != 0
}

func (o *Owners) remember(address schema.Pos, owner Owner) {
	c, bit := o.cells[address/64], uint64(1)<<(address%64)
	if c.known |= bit; o.Labels.ByEntity[owner.Entity] != nil {
		c.named, o.named[address] = c.named|bit, owner.Entity
	}
	switch owner.Stop {
	case Service:
		c.service |= bit
	case UnnamedService:
		c.unnamed |= bit
	}
	o.cells[address/64] = c
}

// LabelsOf gives the labels of an address, and then those of its whole entity.
func (g *Ground) LabelsOf(address, entity schema.Pos) []labels.Label {
	own, shared := g.Labels.ByAddress[address], g.Labels.ByEntity[entity]
	if len(own) == 0 {
		return shared
	}
	return append(slices.Clip(own), shared...)
}

// Learn looks up the addresses that it does not know. It reorders them.
func (o *Owners) Learn(ctx context.Context, addresses []schema.Pos) error {
	if len(o.cells)+len(o.named) > maxRemembered {
		*o = *o.NewOwners()
	}
	addresses = slices.DeleteFunc(addresses, func(a schema.Pos) bool { _, known := o.Of(a); return known })
	slices.Sort(addresses)
	if addresses = slices.Compact(addresses); len(addresses) == 0 {
		return nil
	}
	entities, err := o.Entities(ctx, addresses)
	if err == nil {
		err = o.learnSizes(ctx, entities)
	}
	if err != nil {
		return err
	}
	var small []schema.Pos
	for i, address := range addresses {
		owner := Owner{Entity: entities[i]}
		switch all := o.LabelsOf(address, owner.Entity); {
		case service(all) != nil:
			owner.Stop = Service
		case len(all) > 0: // someone known, however large
		case o.large[owner.Entity] || o.Services[owner.Entity]:
			owner.Stop = UnnamedService
		default:
			small = append(small, address)
		}
		o.remember(address, owner)
	}
	// The History run lacks two of an address's transactions.
	rows, busy := make([]int, len(small)), o.Settings.ServiceDegree-2
	return graph.Find(ctx, o.View, schema.History, small, graph.Lookup{Limit: busy}, func(i int, _ *schema.Entry) {
		if rows[i]++; rows[i] == busy {
			o.remember(small[i], Owner{Stop: UnnamedService})
		}
	})
}

func (o *Owners) learnSizes(ctx context.Context, entities []schema.Pos) error {
	unknown := slices.DeleteFunc(slices.Clone(entities), func(e schema.Pos) bool { return o.large[e] })
	slices.Sort(unknown)
	unknown = slices.Compact(unknown)
	sizes, err := o.Sizes(ctx, unknown, 1)
	for i, size := range sizes {
		if size >= o.Settings.ServiceSize {
			o.large[unknown[i]] = true
		}
	}
	return err
}
