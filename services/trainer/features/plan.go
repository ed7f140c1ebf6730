package features

import (
	"context"
	"slices"
	"sort"

	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/services/trainer/windows"
)

// plan cuts some heights into windows, and numbers their transactions.
type plan struct {
	from, to int64
	windows  []windows.Window
	// firsts has, by height less from, the number of a block's first transaction.
	firsts      []int64
	txs, inputs int64
}

func (s *Source) plan(ctx context.Context, from, to int64) (*plan, error) {
	if s.view.Empty() {
		return &plan{to: -1}, nil
	}
	p := &plan{from: max(from, s.view.From()), to: min(to, s.view.Height())}
	return p, windows.EachBlock(ctx, s.view, p.from, p.to, func(b *schema.Block) {
		p.windows, p.firsts = windows.Add(p.windows, b, uint64(s.Window)), append(p.firsts, p.txs)
		p.txs, p.inputs = p.txs+int64(b.Txs), p.inputs+int64(b.Inputs)
	})
}

func (p *plan) holds(at schema.Pos) bool { return p.from <= at.Height() && at.Height() <= p.to }

// row numbers a transaction that the plan holds.
func (p *plan) row(tx schema.Pos) int { return int(p.firsts[tx.Height()-p.from]) + tx.Ordinal() }

func (p *plan) windowOf(at schema.Pos) int {
	return sort.Search(len(p.windows), func(i int) bool { return p.windows[i].To >= at.Height() })
}

// before counts the plan's transactions below a height.
func (p *plan) before(height int64) int64 {
	if height > p.to {
		return p.txs
	}
	return p.firsts[max(height-p.from, 0)]
}

// heightOf gives the block of a row, or of the nearest that there is.
func (p *plan) heightOf(row int64) int64 {
	above, _ := slices.BinarySearch(p.firsts, row+1)
	return p.from + int64(max(above-1, 0))
}
