package addresses

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/labels"
	"github.com/assay-btc/assay/internal/schema"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// claim is what the labels say of an address. Either part may be empty.
type claim struct {
	owner    string
	category labels.Category
}

// claimOf takes the first of each part, unless the labels disagree.
func claimOf(all []labels.Label) (c claim) {
	if labels.Conflict(all) {
		return c
	}
	var actor string
	for _, l := range all {
		if !l.Category.Training() {
			actor, c.owner, c.category = cmp.Or(actor, l.Actor), cmp.Or(c.owner, l.Label), cmp.Or(c.category, l.Category)
		}
	}
	if c.owner = cmp.Or(actor, c.owner); strings.EqualFold(c.owner, assayv1.Unknown) {
		c.owner = ""
	}
	return c
}

// holding is some addresses of one entity that have one claim.
type holding struct {
	claim
	entity    schema.Pos
	addresses []schema.Pos
	// listed says that the address bears a label itself.
	listed bool
}

// holdings lists all that the labels cover, in a fixed order. Names that differ only in case are spelt alike.
func holdings(ctx context.Context, v *graph.View, set *labels.Set) (all []holding, err error) {
	placed, err := set.Place(ctx, v)
	if err != nil {
		return nil, err
	}
	listed := slices.Sorted(maps.Keys(placed.ByAddress))
	entities, err := v.Entities(ctx, listed)
	if err != nil {
		return nil, err
	}
	for i, e := range entities {
		all = append(all, holding{claimOf(slices.Concat(placed.ByAddress[listed[i]], placed.ByEntity[e])), e, listed[i : i+1], true})
	}
	entities = slices.Sorted(maps.Keys(placed.ByEntity))
	members, err := v.Members(ctx, entities, 0)
	if err != nil {
		return nil, err
	}
	for i, e := range entities {
		rest := slices.DeleteFunc(members[i], func(a schema.Pos) bool { return placed.ByAddress[a] != nil })
		all = append(all, holding{claimOf(placed.ByEntity[e]), e, rest, false})
	}
	spelt := map[string]string{}
	for i := range all {
		folded := strings.ToLower(all[i].owner)
		spelt[folded] = cmp.Or(spelt[folded], all[i].owner)
		all[i].owner = spelt[folded]
	}
	return all, nil
}

// minOwners is how many a category needs: one each to learn from, to calibrate on and to test.
const minOwners = 3

// parties numbers those behind the holdings, by the oldest entity of each.
// Entities that bear one name are one party, unless their category has too few
// names: then a name is that of a list, or of a kind of business.
func parties(all []holding) []schema.Pos {
	names := map[labels.Category]map[string]bool{}
	for _, h := range all {
		if names[h.category] == nil {
			names[h.category] = map[string]bool{}
		}
		names[h.category][h.owner] = true
	}
	joined, named := map[schema.Pos]schema.Pos{}, map[string]schema.Pos{}
	root := func(e schema.Pos) schema.Pos {
		for joined[e] != 0 {
			joined[e] = cmp.Or(joined[joined[e]], joined[e])
			e = joined[e]
		}
		return e
	}
	for _, h := range all {
		if h.owner == "" || len(names[h.category]) < minOwners {
			continue
		}
		named[h.owner] = cmp.Or(named[h.owner], h.entity)
		if a, b := root(named[h.owner]), root(h.entity); a != b {
			joined[max(a, b)] = min(a, b)
		}
	}
	return graph.Column(all, func(h *holding) schema.Pos { return root(h.entity) })
}
