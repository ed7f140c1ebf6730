package screen

import (
	"context"
	"maps"
	"slices"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/labels"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/services/detector/trace"
)

// categories has a bit for each of labels.Categories.
type categories uint64

func illicitAmong(all []labels.Label) (set categories) {
	for _, l := range all {
		if l.Category.Illicit() {
			set |= 1 << slices.Index(labels.Categories, l.Category)
		}
	}
	return set
}

// Listing is where the illicit labels lie in a graph.
type Listing struct {
	addresses, entities map[schema.Pos]categories
	// origins has the oldest listed address of each entity whose other addresses are
	// its kin. A service has none, since a listed address there is a customer's.
	origins map[schema.Pos]schema.Pos
	// txs has the category of each listed transaction.
	txs map[schema.Pos]int
}

// List places the illicit labels. The settings do not matter to it.
func List(ctx context.Context, g *trace.Ground) (*Listing, error) {
	illicit := func(placed map[schema.Pos][]labels.Label) map[schema.Pos]categories {
		found := map[schema.Pos]categories{}
		for at, all := range placed {
			if set := illicitAmong(all); set != 0 {
				found[at] = set
			}
		}
		return found
	}
	l := &Listing{illicit(g.Labels.ByAddress), illicit(g.Labels.ByEntity), map[schema.Pos]schema.Pos{}, map[schema.Pos]int{}}
	listed := slices.Sorted(maps.Keys(l.addresses))
	entities, err := g.Entities(ctx, listed)
	if err != nil {
		return nil, err
	}
	for i, entity := range slices.Backward(entities) {
		if !g.Services[entity] && l.entities[entity] == 0 {
			l.origins[entity] = listed[i]
		}
	}
	var ids []schema.Hash
	var kinds []int
	for id, label := range g.Labels.Transactions() {
		if label.Category.Illicit() {
			ids, kinds = append(ids, id), append(kinds, slices.Index(labels.Categories, label.Category))
		}
	}
	found, err := g.FindTxs(ctx, ids)
	for i, tx := range found {
		l.txs[tx] = kinds[i]
	}
	delete(l.txs, graph.None)
	return l, err
}

// everyAddress gives each address that is listed, itself or through its entity.
func (l *Listing) everyAddress(ctx context.Context, g *trace.Ground) (map[schema.Pos]categories, error) {
	listed, entities := maps.Clone(l.addresses), slices.Collect(maps.Keys(l.entities))
	members, err := g.Members(ctx, entities, 0)
	for i := range members {
		for _, address := range members[i] {
			listed[address] |= l.entities[entities[i]]
		}
	}
	return listed, err
}
