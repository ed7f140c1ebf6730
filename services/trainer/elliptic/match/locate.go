package match

import (
	"context"
	"maps"
	"slices"

	"github.com/assay-btc/assay/internal/schema"
)

const (
	// margin is how far apart two transactions of a step can be: Elliptic's
	// three hours, and one more for the miners' clocks.
	margin = 4 * 3600
	// manyRows is too many for each to fit some transaction by chance.
	manyRows = 20
)

// window is the hours that a step lies in.
type window struct {
	Span
	// below and above say that some of its transactions may lie outside the graph.
	below, above bool
	// anchors are the rows whose only transactions spend from each other as an edge says.
	anchors map[int32]schema.Pos
}

// locate gives nil unless something shows that the step is in the graph. A lone
// fit does not: in the wrong week, many rows have exactly one look-alike.
func (c *chain) locate(ctx context.Context, st *step, s *survey) (*window, error) {
	unique, allFit := s.unique(st)
	anchors, agree, err := c.anchors(ctx, st, unique)
	if err != nil {
		return nil, err
	}
	period := c.period(st.rows[0].Step)
	below, above := c.lacks(period)
	covered := !below && !above
	whole := allFit && (covered || agree || len(st.rows) >= manyRows || period == always && !below && s.allFit)
	var trusted map[int32]schema.Pos
	switch {
	case agree && !whole:
		trusted = anchors
	case whole || covered:
		trusted = unique
	}
	if len(trusted) == 0 {
		return nil, nil
	}
	w := &window{Span: Span{always.High, always.Low}, anchors: anchors}
	for _, tx := range trusted {
		w.Low, w.High = min(w.Low, c.timeOf(tx)-margin), max(w.High, c.timeOf(tx)+margin)
	}
	if !whole {
		w.below, w.above = c.lacks(w.Span)
	}
	return w, nil
}

// anchors checks the edges between unique rows. They agree if most are real spends.
func (c *chain) anchors(ctx context.Context, st *step, unique map[int32]schema.Pos) (anchors map[int32]schema.Pos, agree bool, err error) {
	positions := slices.Sorted(maps.Values(unique))
	txs, err := c.Transactions(ctx, positions)
	if err != nil {
		return nil, false, err
	}
	anchors = map[int32]schema.Pos{}
	borne, refuted := 0, 0
	for _, e := range st.edges {
		from, hasFrom := unique[e.From]
		to, hasTo := unique[e.To]
		if !hasFrom || !hasTo {
			continue
		}
		parent, _ := slices.BinarySearch(positions, from)
		child, _ := slices.BinarySearch(positions, to)
		if slices.ContainsFunc(txs[child].In, func(in schema.Input) bool { return in.Prev != 0 && txs[parent].Holds(in.Prev) }) {
			anchors[e.From], anchors[e.To] = from, to
			borne++
		} else {
			refuted++
		}
	}
	return anchors, borne > refuted, nil
}
