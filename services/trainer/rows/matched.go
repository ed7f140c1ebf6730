package rows

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/elliptic"
	"github.com/assay-btc/assay/services/trainer/features"
)

// matched is a table whose last columns are the chain features of its rows' transactions.
type matched struct {
	*Table
	pin *Pin
	txs []schema.Pos // by row; graph.None if there is no match
}

// withMatches takes over a table, and widens it.
func withMatches(ctx context.Context, t *Table, file string, pin *Pin, candidates bool) (*matched, error) {
	txids, err := elliptic.Matches(file)
	if err != nil {
		return nil, err
	}
	m, s := &matched{Table: t, pin: pin}, t.set
	err = pin.Read(ctx, func(v *graph.View) (err error) {
		m.txs, err = v.FindTxs(ctx, graph.Column(s.Keys, func(id *uint64) schema.Hash { return schema.HashOf(new(txids[*id])) }))
		return err
	})
	if err != nil {
		return nil, err
	}
	found := len(t.where(func(row int) bool { return m.txs[row] != graph.None }))
	if found == 0 {
		return nil, errors.New("the graph has none of the matched transactions; scan the blocks that they were matched in")
	}
	chain, err := chainRows(ctx, pin, m.txs)
	if err != nil {
		return nil, err
	}
	s.X, s.Columns = s.X.Beside(chain), append(s.Columns, features.ChainColumns()...)
	t.notes = append(t.notes, fmt.Sprintf("The chain features are known for %d of %d rows.", found, len(m.txs)))
	if candidates {
		is := slices.Index(s.Columns, features.CandidateColumn)
		for _, row := range t.where(func(row int) bool { return s.X.Row(row)[is] != 1 }) {
			s.Y[row] = dataset.Unlabelled
		}
		t.notes = append(t.notes, candidatesNote)
	}
	return m, nil
}

func chainRows(ctx context.Context, pin *Pin, txs []schema.Pos) (x dataset.Matrix, err error) {
	err = pin.Read(ctx, func(v *graph.View) (err error) {
		x, err = features.ChainRows(ctx, v, txs)
		return err
	})
	return x, err
}

// Until implements Source. A chain goes on after its rows' step, so the features
// are read again, from the graph up to the last block that a remaining row is in.
func (m *matched) Until(ctx context.Context, step int32) (Source, error) {
	kept := m.upTo(step)
	s, txs, top := m.set.Take(kept), dataset.Pick(m.txs, kept), m.pin.View().From()
	for _, tx := range txs {
		if tx != graph.None {
			top = max(top, tx.Height())
		}
	}
	pin, err := m.pin.Until(ctx, top)
	if err != nil {
		return nil, err
	}
	chain, err := chainRows(ctx, pin, txs)
	for row := range chain.Rows {
		copy(s.X.Row(row)[s.X.Cols-chain.Cols:], chain.Row(row))
	}
	return &matched{OfSet(s, m.version), pin, txs}, err
}
