package match

import (
	"context"
	"sync/atomic"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/parallel"
	"github.com/assay-btc/assay/internal/schema"
)

// survey is how many transactions of its period fit each row: none, one or more.
type survey struct {
	*index
	fits []atomic.Int32  // by kind
	last []atomic.Uint64 // a transaction that fits
	// allFit says that every row has one.
	allFit bool
}

func (c *chain) survey(ctx context.Context, rows []Row) (*survey, error) {
	s := &survey{index: newIndex(rows), allFit: true}
	s.fits, s.last = make([]atomic.Int32, s.kinds), make([]atomic.Uint64, s.kinds)
	periods := map[Span]bool{}
	for _, row := range rows {
		periods[c.period(row.Step)] = true
	}
	wanted := func(time int64) bool {
		for period := range periods {
			if period.has(time) {
				return true
			}
		}
		return false
	}
	err := parallel.Each(ctx, len(c.Segments), func(ctx context.Context, i int) error {
		return c.walk(ctx, &c.Segments[i], wanted, func(tx *graph.Cursor) {
			s.fitting(&tx.Transaction, func(e *entry) {
				if s.fits[e.kind].Load() < 2 && c.period(e.Step).has(tx.Block.Time) {
					s.fits[e.kind].Add(1)
					s.last[e.kind].Store(uint64(tx.Pos))
				}
			})
		})
	})
	for kind := range s.fits {
		s.allFit = s.allFit && s.fits[kind].Load() > 0
	}
	return s, err
}

// unique gives the rows of a step that one transaction fits, and no other of
// them wants, and says whether every row has at least one.
func (s *survey) unique(st *step) (txs map[int32]schema.Pos, allFit bool) {
	txs, allFit = map[int32]schema.Pos{}, true
	wanted := map[schema.Pos]int{}
	for i, row := range st.members {
		switch kind := s.kindOf[row]; s.fits[kind].Load() {
		case 0:
			allFit = false
		case 1:
			tx := schema.Pos(s.last[kind].Load())
			txs[int32(i)] = tx
			wanted[tx]++
		}
	}
	for i, tx := range txs {
		if wanted[tx] > 1 {
			delete(txs, i)
			allFit = false
		}
	}
	return txs, allFit
}
