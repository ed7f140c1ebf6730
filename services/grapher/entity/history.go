package entity

import (
	"context"
	"errors"
	"slices"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
)

// Limit bounds the work on one entity.
type Limit struct {
	Addresses, Transactions int
	// Coins, if not 0, bounds the inputs and outputs of the transactions.
	Coins uint64
}

// ErrTooLarge is an entity that is past a Limit.
var ErrTooLarge = errors.New("the entity is too large")

// History is all the addresses and transactions of an entity, each in order.
type History struct {
	*Entity
	Addresses, Txs []schema.Pos
}

// These bound one answer of a shard.
const (
	addressBatch = 4096
	shortHistory = 1024
	historyPage  = 1 << 20
	recentRows   = 100_000
)

// History reads the entity's. Only with a limit on coins does it read more than indexes.
func (e *Entity) History(ctx context.Context, limit Limit) (*History, error) {
	h, err := e.members(ctx, limit)
	if err != nil {
		return nil, err
	}
	for some := range slices.Chunk(h.Addresses, addressBatch) {
		if err := h.add(ctx, some, graph.Everything, min(limit.Transactions+1, shortHistory), limit.Transactions); err != nil {
			return nil, err
		}
	}
	if h.Txs = distinct(h.Txs); len(h.Txs) > limit.Transactions {
		return nil, ErrTooLarge
	}
	if limit.Coins == 0 {
		return h, nil
	}
	txs, err := graph.Get(ctx, e.View, schema.Txs, h.Txs)
	var coins uint64
	for i := range txs {
		if coins += txs[i].Inputs + txs[i].Outputs; coins > limit.Coins {
			return nil, ErrTooLarge
		}
	}
	return h, err
}

// add takes the newest n transactions of each address, and then the rest of any that has more.
func (h *History) add(ctx context.Context, addresses []schema.Pos, within graph.Range, n, limit int) error {
	lists, err := h.View.Touching(ctx, addresses, within, n)
	for i := 0; i < len(lists) && err == nil; i++ {
		txs := lists[i]
		if h.Txs = append(h.Txs, txs...); len(txs) > limit || len(h.Txs) > 2*limit {
			if h.Txs = distinct(h.Txs); len(h.Txs) > limit {
				return ErrTooLarge
			}
		}
		if len(txs) == n && txs[0] > 0 {
			err = h.add(ctx, addresses[i:i+1], graph.Range{To: txs[0] - 1}, min(limit+1, historyPage), limit)
		}
	}
	return err
}

// members is a History with no transactions yet.
func (e *Entity) members(ctx context.Context, limit Limit) (*History, error) {
	if e.Size > int64(limit.Addresses) {
		return nil, ErrTooLarge
	}
	h := &History{Entity: e}
	if e.alone != 0 {
		h.Addresses = []schema.Pos{e.alone}
		return h, nil
	}
	for from := e.ID; from != 0; {
		n := min(limit.Addresses, historyPage)
		page, err := e.Members(ctx, from, n+1)
		if from = 0; err != nil {
			return nil, err
		} else if len(page) > n {
			page, from = page[:n], page[n]
		}
		if h.Addresses = append(h.Addresses, page...); len(h.Addresses) > limit.Addresses {
			return nil, ErrTooLarge
		}
	}
	slices.Sort(h.Addresses)
	return h, nil
}

// Alone is the Entity that an address would be if nothing joined it to another.
// The others of its own entity are then a counterparty like any other.
func (g Grouping) Alone(address schema.Pos) *Entity {
	return &Entity{Grouping: g, ID: schema.End, Size: 1, alone: address}
}

// Recent is History, but keeps to a limit on transactions and coins by leaving out the oldest.
func (e *Entity) Recent(ctx context.Context, limit Limit) (h *History, complete bool, err error) {
	if h, err = e.members(ctx, limit); err != nil {
		return nil, false, err
	}
	// Any address may have more than its share of the rows. Older ones than its last may then be missing.
	share, whole := max(min(limit.Transactions, recentRows/len(h.Addresses)), 1), schema.Pos(0)
	lists, err := e.View.Touching(ctx, h.Addresses, graph.Everything, share+1)
	if err != nil {
		return nil, false, err
	}
	for _, txs := range lists {
		if len(txs) > share {
			whole = max(whole, txs[1])
		}
	}
	all := distinct(slices.Concat(lists...))
	from, _ := slices.BinarySearch(all, whole)
	h.Txs = all[max(from, len(all)-limit.Transactions):]
	txs, err := graph.Get(ctx, e.View, schema.Txs, h.Txs)
	var coins uint64
	for i := len(txs) - 1; i > 0; i-- {
		if coins += txs[i].Inputs + txs[i].Outputs; coins > limit.Coins {
			h.Txs = h.Txs[i:]
			break
		}
	}
	return h, len(h.Txs) == len(all), err
}
