package graph

import (
	"cmp"
	"context"
	"slices"

	"github.com/assay-btc/assay/internal/schema"
)

// chartPoints is about how many balances a history gives.
const chartPoints = 240

// Balance is what an owner held after a transaction.
type Balance struct {
	Tx  schema.Pos
	Sat int64
}

// Charted picks evenly spaced items of n, with the first and the last.
func Charted(i, n int) bool { return i%((n+chartPoints-1)/chartPoints) == 0 || i == n-1 }

// Balances charts an address's balance. It reads the running totals that the
// layers store, and only those transactions that come after a layer's last.
func (v *View) Balances(ctx context.Context, address schema.Pos) (balances []Balance, err error) {
	one := []schema.Pos{address}
	flows, _, err := v.firstFlows(ctx, one)
	if err != nil {
		return nil, err
	}
	// The transaction that spends the first output may lie between two running totals, where the balance is not known.
	var between schema.Pos
	if len(flows) > 1 {
		between = flows[1].Tx
	}
	var changes []Balance
	for n := range v.Layers {
		layer, last := Lookup{Layers: v.Layers[n : n+1]}, schema.Total{}
		err := Find(ctx, v, schema.Totals, one, layer, func(_ int, t *schema.Total) {
			changes, last = append(changes, Balance{t.Tx, t.Balance() - last.Balance()}), *t
		})
		if layer.Within = func(int) Range { return Range{last.Tx + 1, schema.End} }; err == nil {
			err = Find(ctx, v, schema.History, one, layer, func(_ int, e *schema.Entry) { flows = append(flows, Flow{Address: address, Tx: e.Pos}) })
		}
		if err != nil {
			return nil, err
		}
	}
	if err := v.measure(ctx, flows); err != nil {
		return nil, err
	}
	for _, f := range flows {
		changes = append(changes, Balance{f.Tx, f.Balance()})
	}
	slices.SortFunc(changes, func(a, b Balance) int { return cmp.Compare(a.Tx, b.Tx) })
	var sum int64
	for i, change := range changes {
		if sum += change.Sat; Charted(i, len(changes)) && (change.Tx != between || i == len(changes)-1) {
			balances = append(balances, Balance{change.Tx, sum})
		}
	}
	return balances, nil
}
