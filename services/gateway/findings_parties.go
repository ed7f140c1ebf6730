package gateway

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/labels"
	"github.com/assay-btc/assay/internal/schema"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

const maxLabelled = 200

// meet keeps an address's first role.
func (d *detailer) meet(address schema.Pos, role string) {
	if address != 0 {
		d.roles[address] = cmp.Or(d.roles[address], role)
	}
}

func (d *detailer) meetPayers(tx *schema.Transaction, role string) {
	for _, in := range tx.In {
		d.meet(in.Address, role)
	}
}

// addLabelled lists the addresses met that have labels, their own or their entity's.
func (d *detailer) addLabelled(ctx context.Context) error {
	placed, err := d.placedLabels(ctx)
	if err != nil || len(placed.ByAddress) == 0 {
		return err
	}
	addresses := slices.Sorted(maps.Keys(d.roles))
	entities, err := d.Entities(ctx, addresses)
	if err != nil {
		return err
	}
	type party struct {
		address schema.Pos
		labels  []labels.Label
	}
	var illicit, others []party
	for i, address := range addresses {
		found := withShared(slices.Clone(placed.ByAddress[address]), placed.ByEntity[entities[i]])
		if slices.ContainsFunc(found, func(l labels.Label) bool { return l.Category.Illicit() }) {
			illicit = append(illicit, party{address, found})
		} else if len(found) > 0 {
			others = append(others, party{address, found})
		}
	}
	all := slices.Concat(illicit, others)
	d.LabelledCount, all = int64(len(all)), all[:min(len(all), maxLabelled)]
	names, err := d.names(ctx, graph.Column(all, func(p *party) schema.Pos { return p.address }))
	for i, name := range names {
		d.Labelled = append(d.Labelled, &assayv1.FindingParty{Address: name, Role: d.roles[all[i].address], Labels: labelMessages(all[i].labels)})
	}
	return err
}
