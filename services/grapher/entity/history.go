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
)

// History reads the entity's. Only with a limit on coins does it read more than indexes.
func (e *Entity) History(ctx context.Context, limit Limit) (*History, error) {
	if e.Size > int64(limit.Addresses) {
		return nil, ErrTooLarge
	}
	h := &History{Entity: e}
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
