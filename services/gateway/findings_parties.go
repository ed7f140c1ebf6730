package gateway

import (
	"cmp"
	"context"
	"maps"
	"slices"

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

// addLabelled lists the addresses met that have labels, the illicit ones first.
func (d *detailer) addLabelled(ctx context.Context) error {
	bearers, err := d.bearers(ctx, slices.Sorted(maps.Keys(d.roles)))
	if err != nil {
		return err
	}
	var illicit, others []bearer
	for _, b := range bearers {
		if b.labels[0].Category.Illicit() {
			illicit = append(illicit, b)
		} else {
			others = append(others, b)
		}
	}
	d.LabelledCount, bearers = int64(len(bearers)), slices.Concat(illicit, others)[:min(len(bearers), maxLabelled)]
	names, err := d.nameBearers(ctx, bearers)
	for i, name := range names {
		d.Labelled = append(d.Labelled, &assayv1.FindingParty{Address: name, Role: d.roles[bearers[i].address], Labels: labelMessages(bearers[i].labels)})
	}
	return err
}
