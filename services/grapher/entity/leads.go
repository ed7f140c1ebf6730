package entity

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/assay-btc/assay/internal/memo"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/services/detector/mixer"
)

// Lead says that an entity has an address in a mixer's service role. No other
// role spreads: one customer's deposit says nothing of an exchange.
type Lead struct {
	// Chain is the oldest under the most specific rule, and Via the oldest such address in it.
	Chain  schema.Chain
	Via    schema.Pos
	Chains int64
}

// Leads finds them in one Grouping. It looks around each entity's own
// transactions, until that has cost as much as going through every mixer once.
type Leads struct {
	Grouping
	Rule mixer.Settings

	spent atomic.Int64 // in transactions read
	all   memo.Cache[struct{}, map[schema.Pos]Lead]
}

const (
	// MaxFlagged is the most payouts of mixers that Leads goes through.
	MaxFlagged = 2_000_000
	lookCost   = 100
	chainBatch = 256
)

var nearLimit = Limit{Addresses: 2000, Transactions: 2000}

// Of gives an entity's lead, or nil. It fails with ErrTooLarge if the entity is
// large and the mixers' payouts are more than MaxFlagged.
func (l *Leads) Of(ctx context.Context, e *Entity) (*Lead, error) {
	leads, err := l.covering(ctx, e)
	if lead, found := leads[e.ID]; found {
		return &lead, nil
	}
	return nil, err
}

func (l *Leads) covering(ctx context.Context, e *Entity) (map[schema.Pos]Lead, error) {
	payouts := l.View.Counts().Payouts
	flagged := payouts[mixer.P2SH] + payouts[mixer.SameType]
	if flagged > MaxFlagged || l.spent.Load() < flagged {
		h, err := e.History(ctx, nearLimit)
		if err == nil {
			l.spent.Add(lookCost + int64(len(h.Txs)))
			chains, err := l.Rule.Near(ctx, l.View, h.Txs)
			if err != nil {
				return nil, err
			}
			return l.spread(ctx, chains)
		}
		if !errors.Is(err, ErrTooLarge) || flagged > MaxFlagged {
			return nil, err
		}
		l.spent.Add(flagged)
	}
	return l.all.Get(ctx, struct{}{}, func() (map[schema.Pos]Lead, error) {
		chains, err := mixer.Mixers(ctx, l.View)
		if err != nil {
			return nil, err
		}
		return l.spread(ctx, chains)
	})
}

// spread takes chains oldest first.
func (l *Leads) spread(ctx context.Context, chains []schema.Chain) (map[schema.Pos]Lead, error) {
	leads := map[schema.Pos]Lead{}
	for some := range slices.Chunk(chains, chainBatch) {
		addresses, err := l.Rule.ServiceAddresses(ctx, l.View, some)
		if err != nil {
			return nil, err
		}
		entities, err := l.Entities(ctx, slices.Concat(addresses...))
		if err != nil {
			return nil, err
		}
		for c, chain := range some {
			counted := map[schema.Pos]bool{}
			for i, entity := range entities[:len(addresses[c])] {
				if !counted[entity] {
					lead, known := leads[entity]
					if !known || mixer.RuleOf(chain) < mixer.RuleOf(lead.Chain) {
						lead.Chain, lead.Via = chain, addresses[c][i]
					}
					lead.Chains++
					leads[entity], counted[entity] = lead, true
				}
			}
			entities = entities[len(addresses[c]):]
		}
	}
	return leads, nil
}
