package labels

import (
	"context"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
)

// Placed is a Set on one revision of the graph. Callers must not change it.
// Each slice is in the order of Sort.
type Placed struct {
	*Set
	// ByAddress has the labelled addresses that are on the chain.
	ByAddress map[schema.Pos][]Label
	// ByEntity has the WholeEntity labels by entity, each once however many
	// of its addresses bear it.
	ByEntity map[schema.Pos][]Label
}

// Place finds the labelled addresses in a graph.
func (s *Set) Place(ctx context.Context, v *graph.View) (*Placed, error) {
	var keys [][]byte
	for key := range s.Addresses() {
		keys = append(keys, key)
	}
	found, err := v.FindAddresses(ctx, keys)
	if err != nil {
		return nil, err
	}
	p := &Placed{s, map[schema.Pos][]Label{}, map[schema.Pos][]Label{}}
	var definers []schema.Pos
	var definerKeys [][]byte
	for i, at := range found {
		if at == 0 || p.ByAddress[at] != nil {
			continue
		}
		p.ByAddress[at] = s.Of(keys[i])
		for _, l := range p.ByAddress[at] {
			if l.WholeEntity {
				definers, definerKeys = append(definers, at), append(definerKeys, keys[i])
				break
			}
		}
	}
	entities, err := v.Entities(ctx, definers)
	if err != nil {
		return nil, err
	}
	members := map[schema.Pos][][]byte{}
	for i, entity := range entities {
		members[entity] = append(members[entity], definerKeys[i])
	}
	for entity, keys := range members {
		p.ByEntity[entity] = s.OfEntity(keys)
	}
	return p, nil
}

// OfEntity gives the WholeEntity labels on the keys of an entity's addresses,
// each once. The order of the keys does not matter.
func (s *Set) OfEntity(keys [][]byte) (labels []Label) {
	via := map[Label]Subject{}
	for _, key := range keys {
		subject := addressSubject(key, s.params)
		for _, l := range s.lists.About(subject) {
			if l.WholeEntity && (via[l] == "" || subject < via[l]) {
				via[l] = subject
			}
		}
	}
	for l, subject := range via {
		l.Via = subject.String()
		labels = append(labels, l)
	}
	Sort(labels)
	return labels
}
