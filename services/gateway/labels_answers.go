package gateway

import (
	"context"
	"slices"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/labels"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/script"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// An entity's labels come from reading its addresses, or from placing every
// label, which costs more once and nothing after. So small entities are always
// read, and so is the first larger one: it may be all that this process is asked.
const smallEntity, readableEntity = 50, 100_000

// addLabels gives an address its own labels and those of its entity, which is 0
// for an address that was never seen.
func (q *query) addLabels(ctx context.Context, answer *assayv1.Address, entity schema.Pos) error {
	set, err := q.labelSet(ctx)
	if err != nil || set.Version() == "" {
		return err
	}
	key, err := script.ParseAddress(answer.GetAddress(), q.params)
	if err != nil {
		return err
	}
	found := set.Of(key)
	if answer.GetEntitySize() > 1 {
		shared, err := q.entityLabels(ctx, set, entity, answer.GetEntitySize())
		if err != nil {
			return err
		}
		found = withShared(found, shared)
	}
	answer.Labels, answer.LabelsConflict, answer.LabelsVersion = labelMessages(found), labels.Conflict(found), new(set.Version())
	return nil
}

// entityLabels gives the WholeEntity labels of an entity of some size.
func (q *query) entityLabels(ctx context.Context, set *labels.Set, entity schema.Pos, size int64) ([]labels.Label, error) {
	if size > readableEntity || size > smallEntity && (q.readLargeEntity.Swap(true) || q.placed.Has(set.Version())) {
		placed, err := q.placedLabels(ctx)
		if err != nil {
			return nil, err
		}
		return placed.ByEntity[entity], nil
	}
	members, err := q.Members(ctx, []schema.Pos{entity}, 0)
	if err != nil {
		return nil, err
	}
	keys, err := q.Keys(ctx, members[0])
	return set.OfEntity(keys), err
}

func (q *query) pool(ctx context.Context, coinbaseScript []byte) (*assayv1.Label, error) {
	set, err := q.labelSet(ctx)
	if err != nil {
		return nil, err
	}
	if pool, found := set.Pool(coinbaseScript); found {
		return labelMessages([]labels.Label{pool})[0], nil
	}
	return nil, nil
}

func (q *query) txLabels(ctx context.Context, id schema.Hash) ([]*assayv1.Label, error) {
	set, err := q.labelSet(ctx)
	if err != nil {
		return nil, err
	}
	return labelMessages(set.OfTx(id)), nil
}

// addressLabels gives those of a transaction's addresses.
func (q *query) addressLabels(ctx context.Context, tx *schema.Transaction) ([]*assayv1.AddressLabels, error) {
	addresses := append(graph.Column(tx.In, func(in *schema.Input) schema.Pos { return in.Address }),
		graph.Column(tx.Out, func(out *schema.Output) schema.Pos { return out.Address })...)
	slices.Sort(addresses)
	bearers, err := q.bearers(ctx, slices.Compact(addresses))
	if err != nil {
		return nil, err
	}
	var all []*assayv1.AddressLabels
	names, err := q.nameBearers(ctx, bearers)
	for i, name := range names {
		found := bearers[i].labels
		all = append(all, &assayv1.AddressLabels{Address: name, Labels: labelMessages(found[:min(len(found), maxNeighbourLabels)])})
	}
	return all, err
}

// bearer is an address with its own labels and its entity's, in the order of labels.Sort.
type bearer struct {
	address schema.Pos
	labels  []labels.Label
}

// bearers gives those of some addresses that have labels.
func (q *query) bearers(ctx context.Context, addresses []schema.Pos) ([]bearer, error) {
	placed, err := q.placedLabels(ctx)
	if err != nil || len(placed.ByAddress) == 0 {
		return nil, err
	}
	entities, err := q.Entities(ctx, addresses)
	if err != nil {
		return nil, err
	}
	return bearersAmong(placed, addresses, entities), nil
}

func bearersAmong(placed *labels.Placed, addresses, entities []schema.Pos) (all []bearer) {
	for i, address := range addresses {
		if found := withShared(slices.Clone(placed.ByAddress[address]), placed.ByEntity[entities[i]]); len(found) > 0 {
			labels.Sort(found)
			all = append(all, bearer{address, found})
		}
	}
	return all
}

func (q *query) nameBearers(ctx context.Context, all []bearer) ([]string, error) {
	return q.names(ctx, graph.Column(all, func(b *bearer) schema.Pos { return b.address }))
}

// withShared adds an entity's labels to those of one of its addresses, but for the ones that it bears itself.
func withShared(own, shared []labels.Label) []labels.Label {
	all := own
	for _, l := range shared {
		direct := l
		if direct.Via = ""; !slices.Contains(own, direct) {
			all = append(all, l)
		}
	}
	return all
}
