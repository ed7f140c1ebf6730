package features

import (
	"context"
	"slices"

	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/services/trainer/dataset"
)

// held is the rows and the neighbours of some blocks' transactions.
type held struct {
	*plan
	x dataset.Matrix
	// others has the neighbours of each window's transactions, and spans says where a row's are in that.
	others [][]schema.Pos
	spans  [][2]int32
}

// heldBytes is about what a row takes beside its values: its span, and five neighbours.
const heldBytes = 8 + 5*8

// Hold reads the blocks from one height to another into memory, for work that
// will ask for many neighbourhoods in them, with as many blocks around them as
// MaxHeld allows. It does nothing if they do not fit, and changes no value.
func (s *Source) Hold(ctx context.Context, from, to int64) error {
	all, err := s.whole.Get(ctx, struct{}{}, func() (*plan, error) { return s.plan(ctx, 0, s.view.Height()) })
	if err != nil || all.txs == 0 {
		return err
	}
	first, end, fit := all.before(from), all.before(to+1), s.MaxHeld/(4*int64(len(s.columns))+heldBytes)
	if end-first > fit {
		return nil
	}
	// What is held serves while a quarter of the spare room lies on each side, so
	// work that moves up the chain reads each block about twice.
	margin := (fit - (end - first)) / 4
	s.holding.Lock()
	defer s.holding.Unlock()
	if h := s.held.Load(); h != nil && h.from <= all.heightOf(first-margin) && h.to >= all.heightOf(end+margin-1) {
		return nil
	}
	s.held.Store(nil)
	first = min(max(first-margin, 0), all.txs-fit)
	h, err := s.readHeld(ctx, all.heightOf(first), all.heightOf(first+fit-1))
	if err == nil {
		s.held.Store(h)
	}
	return err
}

func (s *Source) readHeld(ctx context.Context, from, to int64) (*held, error) {
	p, err := s.plan(ctx, from, to)
	if err != nil {
		return nil, err
	}
	h := &held{p, dataset.NewMatrix(int(p.txs), len(s.columns)), make([][]schema.Pos, len(p.windows)), make([][2]int32, p.txs)}
	return h, s.stream(ctx, p, true, func(ctx context.Context, w *worker) error {
		if err := w.follow(ctx, s.view, s.has(Hop)); err != nil {
			return err
		}
		if err := s.prepare(ctx, &w.batch); err != nil {
			return err
		}
		first, others := p.row(w.txs[0].Pos), make([]schema.Pos, 0, len(w.back)+len(w.forward))
		s.fill(&w.batch, 0, h.x.Slice(first, first+len(w.txs)))
		for i := range w.txs {
			start := len(others)
			others = w.appendNeighbours(others, i)
			h.spans[first+i] = [2]int32{int32(start), int32(len(others))}
		}
		h.others[w.number] = slices.Clone(others)
		return nil
	})
}

// split hands use those of some transactions that are held, and gives the others with their places.
func (h *held) split(txs []schema.Pos, use func(item int)) (rest []schema.Pos, items []int) {
	for item, tx := range txs {
		if h != nil && h.holds(tx) {
			use(item)
		} else {
			rest, items = append(rest, tx), append(items, item)
		}
	}
	return rest, items
}

func (h *held) neighbours(tx schema.Pos) []schema.Pos {
	span := h.spans[h.row(tx)]
	return h.others[h.windowOf(tx)][span[0]:span[1]]
}
