package mixer

import (
	"context"
	"slices"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
)

// Roles are the addresses around a chain, each list in order of first appearance.
type Roles struct {
	// Service holds the sweeper's addresses, and each step's input and larger output.
	Service []schema.Pos
	// Recipients got the smaller outputs, which add up to Paid.
	Recipients []schema.Pos
	Paid       int64
	// Depositors paid the sweeper's inputs, in the transactions Deposits.
	Depositors, Deposits []schema.Pos
}

// RolesOf works out who is who around a chain.
func RolesOf(ctx context.Context, v *graph.View, c *Chain) (*Roles, error) {
	txs, err := v.Transactions(ctx, graph.Column(c.Steps, func(s *schema.Step) schema.Pos { return s.Tx }))
	if err != nil {
		return nil, err
	}
	r := &Roles{Service: c.service(txs)}
	for i := range txs {
		if c.Steps[i].Payout == 1 {
			payout := Payout(&txs[i])
			r.Recipients, r.Paid = append(r.Recipients, payout.Address), r.Paid+payout.Value
		}
	}
	if c.Sweeper != nil {
		err = r.addSweeper(ctx, v, c.Sweeper)
	}
	isService := func(a schema.Pos) bool { _, found := slices.BinarySearch(r.Service, a); return found }
	r.Recipients, r.Depositors = distinct(r.Recipients), slices.DeleteFunc(distinct(r.Depositors), isService)
	return r, err
}

func (r *Roles) addSweeper(ctx context.Context, v *graph.View, sweeper *schema.Transaction) error {
	prevs := graph.Column(sweeper.In, func(in *schema.Input) schema.Pos { return in.Prev })
	paid, err := graph.Get(ctx, v, schema.Outputs, distinct(prevs))
	if err != nil {
		return err
	}
	positions := slices.Compact(graph.Column(paid, func(o *schema.Output) schema.Pos { return o.Tx }))
	deposits, err := v.Transactions(ctx, positions)
	if err != nil {
		return err
	}
	through, err := Through(ctx, v, deposits)
	if err != nil {
		return err
	}
	shared := make([]bool, len(deposits))
	if err := graph.Scan(ctx, v, schema.CoinJoins, graph.Points(positions), func(i int, _ *schema.CoinJoin, _ []byte) { shared[i] = true }); err != nil {
		return err
	}
	for i := range deposits {
		// What is left of a mixer's earlier chain is no deposit.
		if slices.Contains(prevs, deposits[i].Largest().Pos) && slices.ContainsFunc(through[i], func(m Membership) bool { return m.Mixer }) {
			continue
		}
		r.Deposits = append(r.Deposits, deposits[i].Pos)
		for _, in := range deposits[i].In {
			if !shared[i] { // nobody can tell which party to a CoinJoin paid
				r.Depositors = append(r.Depositors, in.Address)
			}
		}
	}
	return nil
}

// distinct sorts positions, and drops repeats and 0.
func distinct(positions []schema.Pos) []schema.Pos {
	positions = slices.Compact(slices.Sorted(slices.Values(positions)))
	if len(positions) > 0 && positions[0] == 0 {
		return positions[1:]
	}
	return positions
}
