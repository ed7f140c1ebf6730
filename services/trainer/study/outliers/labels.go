package outliers

import (
	"context"
	"slices"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/labels"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/sets"
	"github.com/assay-btc/assay/services/trainer/graphs"
)

// categories has a bit for each of labels.Categories.
type categories uint32

func categoriesWhere(holds func(labels.Category) bool) (set categories) {
	for i, c := range labels.Categories {
		if holds(c) {
			set |= 1 << i
		}
	}
	return set
}

var (
	illicitCategories  = categoriesWhere(labels.Category.TrainsIllicit)
	trainingCategories = categoriesWhere(labels.Category.Training)
)

func categoriesOf(list []labels.Label) categories {
	return categoriesWhere(func(c labels.Category) bool {
		return slices.ContainsFunc(list, func(l labels.Label) bool { return l.Category == c })
	})
}

// labelled is what the labels say of the graph.
type labelled struct {
	entities   []categories // nil if there is no such label
	marked     sets.Marks   // spares most addresses the map
	addresses  map[schema.Pos]categories
	illicitTxs map[schema.Pos]bool
	// used has the categories of addresses, but for those that only models may act on.
	used categories
}

func (l *labelled) of(address schema.Pos, entity int32) (set categories) {
	if l.entities != nil {
		set = l.entities[entity]
	}
	if len(l.addresses) > 0 && l.marked.Has(address) {
		set |= l.addresses[address]
	}
	return set
}

func place(ctx context.Context, v *graph.View, set *labels.Set, all *graphs.Graph) (*labelled, error) {
	placed, err := set.Place(ctx, v)
	if err != nil {
		return nil, err
	}
	l := &labelled{marked: sets.NewMarks(v.Height()), addresses: map[schema.Pos]categories{}, illicitTxs: map[schema.Pos]bool{}}
	for address, list := range placed.ByAddress {
		l.marked.Add(address)
		l.addresses[address] = categoriesOf(list)
		l.used |= l.addresses[address] &^ trainingCategories
	}
	if len(placed.ByEntity) > 0 {
		l.entities = make([]categories, len(all.Keys))
	}
	for key, list := range placed.ByEntity {
		if entity, found := all.Node(key); found {
			l.entities[entity] = categoriesOf(list)
		}
	}
	var ids []schema.Hash
	for id, label := range set.Transactions() {
		if label.Category.TrainsIllicit() {
			ids = append(ids, id)
		}
	}
	txs, err := v.FindTxs(ctx, ids)
	for _, tx := range txs {
		l.illicitTxs[tx] = true
	}
	return l, err
}
