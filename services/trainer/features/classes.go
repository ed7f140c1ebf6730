package features

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/labels"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/settings"
	"github.com/assay-btc/assay/internal/verdicts"
	"github.com/assay-btc/assay/services/grapher/owners"
	"github.com/assay-btc/assay/services/trainer/dataset"
)

const (
	addressesAtOnce = 1 << 14
	// ownGroup marks the group of a transaction that no one entity is behind.
	ownGroup = 1 << 63
)

// classOf gives no class to labels that disagree, or that say nothing of lawfulness.
func classOf(all []labels.Label) int32 {
	switch {
	case labels.Conflict(all):
		return dataset.Unlabelled
	case slices.ContainsFunc(all, func(l labels.Label) bool { return l.Category.TrainsIllicit() }):
		return dataset.Illicit
	case slices.ContainsFunc(all, func(l labels.Label) bool { return !slices.Contains(undecided, l.Category) }):
		return dataset.Licit
	}
	return dataset.Unlabelled
}

// undecided lists the categories that are neither illicit nor known to be lawful.
var undecided = []labels.Category{"", labels.Mixer, labels.CoinJoin, labels.Extremism}

// Classes gives the transactions that have a class, in order of position and
// with no columns. A transaction's own labels decide, and otherwise those of
// the entity behind its inputs, which is its group.
//
// Past limit, if that is not 0, it gives an even sample of each class: the
// rarer keeps up to half of the rows, and Thinning says what was left out. What
// has a verdict is drawn first. With candidates, only mixer candidates count.
func Classes(ctx context.Context, v *graph.View, set *labels.Set, limit int, seed uint64, candidates bool) (*dataset.Set, error) {
	if limit < 0 || limit == 1 {
		return nil, errors.New("a sample of two classes needs a limit of 2 or more")
	}
	stored, err := settings.Parse(v.Settings)
	if err != nil {
		return nil, err
	}
	c := &classifier{source: &Source{view: v, mixer: stored.Mixer}, rules: stored.Entities, candidates: candidates, sample: sample{limit: limit, seed: seed}}
	if err := c.addOwn(ctx, set); err != nil {
		return nil, err
	}
	if err := c.addEntities(ctx, set); err != nil {
		return nil, err
	}
	txs, classes, thinning := c.sample.rows()
	result := newSet(txs)
	result.Y, result.Thinning = classes, thinning
	result.Groups, err = c.groups(ctx, txs)
	return result, err
}

type classifier struct {
	source     *Source
	rules      owners.Settings
	candidates bool
	// own has the transactions that their own labels decide, even if for no class.
	own    map[schema.Pos]bool
	sample sample
}

func (c *classifier) addOwn(ctx context.Context, set *labels.Set) error {
	byID := map[schema.Hash][]labels.Label{}
	for id, l := range set.Transactions() {
		if l.Category != "" {
			byID[id] = append(byID[id], l)
		}
	}
	ids := slices.Collect(maps.Keys(byID))
	txs, err := c.source.view.FindTxs(ctx, ids)
	if err != nil {
		return err
	}
	c.own, c.sample.first = make(map[schema.Pos]bool, len(txs)), map[schema.Pos]bool{}
	var found []schema.Pos
	var classes []int32
	for i, tx := range txs {
		if tx != graph.None {
			c.own[tx], found, classes = true, append(found, tx), append(classes, classOf(byID[ids[i]]))
			if slices.ContainsFunc(byID[ids[i]], func(l labels.Label) bool { return l.Source == verdicts.Source }) {
				c.sample.first[tx] = true
			}
		}
	}
	return c.add(ctx, found, func(i int) int32 { return classes[i] })
}

// add offers the sample those of some transactions that count.
func (c *classifier) add(ctx context.Context, txs []schema.Pos, class func(i int) int32) (err error) {
	var is []bool
	if c.candidates {
		if is, err = c.source.Candidates(ctx, txs); err != nil {
			return err
		}
	}
	for i, tx := range txs {
		if !c.candidates || is[i] {
			c.sample.add(tx, class(i))
		}
	}
	return nil
}

func (c *classifier) addEntities(ctx context.Context, set *labels.Set) error {
	placed, err := set.Place(ctx, c.source.view)
	if err != nil {
		return err
	}
	payers, err := classesOfAddresses(ctx, c.source.view, placed)
	if err != nil {
		return err
	}
	for class := range payers {
		for addresses := range slices.Chunk(distinct(payers[class]), addressesAtOnce) {
			if err := c.addPaidBy(ctx, addresses, int32(class)); err != nil {
				return err
			}
		}
	}
	return nil
}

// classesOfAddresses lists each class's addresses. A label that does not spread
// to its entity counts for its own address alone.
func classesOfAddresses(ctx context.Context, v *graph.View, placed *labels.Placed) (addresses [2][]schema.Pos, err error) {
	entities := slices.DeleteFunc(slices.Collect(maps.Keys(placed.ByEntity)), func(e schema.Pos) bool { return classOf(placed.ByEntity[e]) == dataset.Unlabelled })
	members, err := v.Members(ctx, entities, 0)
	if err != nil {
		return addresses, err
	}
	for i, entity := range entities {
		class := classOf(placed.ByEntity[entity])
		addresses[class] = append(addresses[class], slices.DeleteFunc(members[i], func(a schema.Pos) bool { return placed.ByAddress[a] != nil })...)
	}
	listed := slices.Collect(maps.Keys(placed.ByAddress))
	if entities, err = v.Entities(ctx, listed); err != nil {
		return addresses, err
	}
	for i, address := range listed {
		if class := classOf(slices.Concat(placed.ByAddress[address], placed.ByEntity[entities[i]])); class != dataset.Unlabelled {
			addresses[class] = append(addresses[class], address)
		}
	}
	return addresses, nil
}

// addPaidBy takes the transactions whose payer is one of some sorted addresses.
// A transaction has one payer, so none is taken twice.
func (c *classifier) addPaidBy(ctx context.Context, addresses []schema.Pos, class int32) error {
	touching, err := c.source.view.Touching(ctx, addresses, graph.Everything, 0)
	if err != nil {
		return err
	}
	txs := distinct(slices.Concat(touching...))
	payers, err := c.payers(ctx, txs)
	if err != nil {
		return err
	}
	var paid []schema.Pos
	for i, payer := range payers {
		if _, theirs := slices.BinarySearch(addresses, payer); theirs && !c.own[txs[i]] {
			paid = append(paid, txs[i])
		}
	}
	return c.add(ctx, paid, func(int) int32 { return class })
}
