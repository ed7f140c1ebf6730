package features

import (
	"context"

	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/services/trainer/dataset"
)

// maxHeld is the most bytes that Hold takes.
const maxHeld = 1 << 30

// held is every transaction's row and neighbours.
type held struct {
	*plan
	x dataset.Matrix
	// others has the neighbours of row i from starts[i] to starts[i+1], in order of position.
	others []schema.Pos
	starts []int
}

// Hold reads the whole graph into memory once, if it fits, for work that will
// ask for many neighbourhoods. It changes no value.
func (s *Source) Hold(ctx context.Context) error {
	if s.view.Empty() || Bytes(s.view.Counts().Txs, len(s.columns)) > maxHeld {
		return nil
	}
	h, err := s.holding.Get(ctx, struct{}{}, func() (*held, error) {
		set, err := s.Whole(ctx, 0, s.view.Height())
		if err != nil {
			return nil, err
		}
		h := &held{x: set.X, others: make([]schema.Pos, 2*len(set.Graph.Edges)), starts: make([]int, set.X.Rows+2)}
		for _, e := range set.Graph.Edges {
			h.starts[e.From+2]++
			h.starts[e.To+2]++
		}
		for i := range h.starts[1:] {
			h.starts[i+1] += h.starts[i]
		}
		for _, e := range set.Graph.Edges { // they come in order of To, and then of From
			for _, end := range [2][2]int32{{e.From, e.To}, {e.To, e.From}} {
				h.others[h.starts[end[0]+1]] = schema.Pos(set.Keys[end[1]])
				h.starts[end[0]+1]++
			}
		}
		h.plan, err = s.plan(ctx, 0, s.view.Height())
		return h, err
	})
	if err == nil {
		s.held.Store(h)
	}
	return err
}

func (h *held) neighbours(tx schema.Pos) []schema.Pos {
	row := h.row(tx)
	return h.others[h.starts[row]:h.starts[row+1]]
}
