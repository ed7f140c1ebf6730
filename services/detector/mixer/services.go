package mixer

import (
	"context"
	"slices"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
)

// chainsAtOnce bounds the steps in memory while services are joined.
const chainsAtOnce = 1024

// Services is the mixers' chains, joined into services.
type Services struct {
	// Chains is every chain that counts as a mixer, oldest first.
	Chains []schema.Chain
	// All holds each service's chains. Both are in order of age.
	All [][]schema.Chain

	service []int // for each of Chains, the index in All
}

// Of returns the chains of the service that one of Chains is part of.
func (s *Services) Of(c schema.Chain) []schema.Chain {
	at, _ := slices.BinarySearch(s.Chains, c)
	return s.All[s.service[at]]
}

// Services joins two chains if one sweeper feeds both, or takes the remainder
// of one and feeds the other, or if they are two rules' views of the same payouts.
func (s *Settings) Services(ctx context.Context, v *graph.View) (*Services, error) {
	ids, err := Mixers(ctx, v)
	if err != nil {
		return nil, err
	}
	j := joiner{ids: ids, older: make([]int, len(ids)), fed: map[schema.Pos]schema.Chain{}}
	for i := range j.older {
		j.older[i] = i
	}
	for some := range slices.Chunk(ids, chainsAtOnce) {
		chains, err := s.Chains(ctx, v, some)
		if err != nil {
			return nil, err
		}
		if err := j.add(ctx, v, chains); err != nil {
			return nil, err
		}
	}
	services := &Services{Chains: ids, service: make([]int, len(ids))}
	for i, id := range ids {
		if oldest := j.oldest(i); oldest == i {
			services.service[i], services.All = len(services.All), append(services.All, nil)
		} else {
			services.service[i] = services.service[oldest]
		}
		services.All[services.service[i]] = append(services.All[services.service[i]], id)
	}
	return services, nil
}

// joiner is a union-find over chains.
type joiner struct {
	ids   []schema.Chain
	older []int
	fed   map[schema.Pos]schema.Chain // a chain that each sweeper feeds
}

func (j *joiner) oldest(i int) int {
	for j.older[i] != i {
		j.older[i] = j.older[j.older[i]]
		i = j.older[i]
	}
	return i
}

// join does nothing if the other chain is no mixer's.
func (j *joiner) join(c, other schema.Chain) {
	a, _ := slices.BinarySearch(j.ids, c)
	if b, mixer := slices.BinarySearch(j.ids, other); mixer {
		a, b = j.oldest(a), j.oldest(b)
		j.older[max(a, b)] = min(a, b)
	}
}

func (j *joiner) add(ctx context.Context, v *graph.View, chains []Chain) error {
	var swept, ends []schema.Pos
	var feeds []schema.Chain
	for i := range chains {
		c := &chains[i]
		if ends = append(ends, c.Steps[0].Tx, c.Steps[len(c.Steps)-1].Tx); c.Sweeper == nil {
			continue
		}
		if other, seen := j.fed[c.Sweeper.Pos]; seen {
			j.join(c.ID, other)
			continue
		}
		j.fed[c.Sweeper.Pos] = c.ID
		for _, in := range c.Sweeper.In {
			swept, feeds = append(swept, in.Prev), append(feeds, c.ID)
		}
	}
	made := graph.Lookup{Within: func(i int) graph.Range { return graph.Heights(swept[i].Height(), swept[i].Height()) }}
	if err := graph.Find(ctx, v, schema.Fronts, swept, made, func(i int, f *schema.Front) { j.join(feeds[i], f.Chain) }); err != nil {
		return err
	}
	txs, err := v.Transactions(ctx, ends)
	if err != nil {
		return err
	}
	through, err := Through(ctx, v, txs)
	for i := range through {
		for _, m := range through[i] {
			if m.Mixer {
				j.join(chains[i/2].ID, m.Chain)
			}
		}
	}
	return err
}
