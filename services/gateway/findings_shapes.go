package gateway

import (
	"context"
	"maps"
	"sort"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/memo"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/settings"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/detector/mixer"
	"github.com/assay-btc/assay/services/detector/shape"
	"github.com/assay-btc/assay/services/detector/shape/stored"
)

// A page ends early after this many segments, so that a rare shape does not
// hold one call for the whole chain, or after this many txids.
const (
	maxPageSegments = 16
	maxPageTxids    = 100_000
	// segmentReads is what a segment costs, however small.
	segmentReads = 20
	// briefRounds is how far beyond its segment a brief listing follows a peel chain.
	briefRounds = 500
)

// findingCaches holds the segment at which a listing stands, so that its next
// page does not work that out again.
type findingCaches struct {
	mixers   memo.Cache[struct{}, []schema.Chain]
	services memo.Cache[struct{}, *mixer.Services]
	chains   memo.Cache[segmentKey, []*stored.PeelChain]
	matches  [shape.Other]memo.Cache[segmentKey, []stored.Match]
}

type segmentKey struct {
	segment, rounds int
	settings        shape.Settings
}

// pageThrough takes a page from what each segment holds. span gives an item's
// position, and its number of txids.
func pageThrough[T any](f *finder, from schema.Pos, limit int, of func(segment int) ([]T, error), span func(*T) (schema.Pos, int)) (page []T, next schema.Pos, err error) {
	first := sort.Search(len(f.Segments), func(i int) bool { return f.Segments[i].To >= from.Height() })
	for s, txids := first, 0; s < len(f.Segments); s++ {
		segment := &f.Segments[s]
		if s == first+maxPageSegments || len(page) == limit || s > first && (f.req.GetBrief() && f.tired() || segment.From > f.lastHeight()) {
			return page, schema.BlockStart(segment.From), nil
		}
		items, err := of(s)
		if err != nil {
			return nil, 0, err
		}
		for i := sort.Search(len(items), func(i int) bool { at, _ := span(&items[i]); return at >= from }); i < len(items); i++ {
			at, size := span(&items[i])
			if len(page) == limit || txids >= maxPageTxids {
				return page, at, nil
			}
			page, txids = append(page, items[i]), txids+size
		}
		// It counts on the way out, as the rest of a segment that was read is at hand.
		f.reads += segmentReads + int(segment.Bytes/bytesPerRead)
	}
	return page, schema.End, nil
}

// settingsOf keeps one rule's settings, since each finding repeats them.
func settingsOf(rule shape.Shape, s shape.Settings) (*structpb.Struct, error) {
	prefix := map[shape.Shape]string{shape.PeelStep: "peel_", shape.Sweep: "sweep_", shape.BatchPayout: "batch_", shape.MarketTrade: "trade_"}[rule]
	all, err := settings.Struct(s)
	maps.DeleteFunc(all.GetFields(), func(name string, _ *structpb.Value) bool { return !strings.HasPrefix(name, prefix) })
	return all, err
}

// shapeKind is the transactions of one shape.
func shapeKind(want shape.Shape, confidence func(*finder) int64) findingKind {
	list := func(f *finder, ctx context.Context, from schema.Pos, limit int) ([]lead, schema.Pos, error) {
		shapes := f.shapes()
		page, next, err := pageThrough(f, from, limit, func(segment int) ([]stored.Match, error) {
			return f.found.matches[want].Get(ctx, segmentKey{segment, 0, f.shape}, func() ([]stored.Match, error) { return shapes.Matches(ctx, &f.Segments[segment], want) })
		}, func(m *stored.Match) (schema.Pos, int) { return m.Tx, 1 })
		if err != nil {
			return nil, 0, err
		}
		leads, err := f.shapeFindings(ctx, want, page)
		return leads, next, err
	}
	of := func(f *finder, ctx context.Context, tx *foundTx) ([]lead, error) {
		times, err := f.Times(ctx, []schema.Pos{tx.Pos})
		if err != nil {
			return nil, err
		}
		verdict, err := f.shapes().Verdict(ctx, &tx.Transaction, times[0])
		if err != nil || verdict.Shape != want {
			return nil, err
		}
		return f.shapeFindings(ctx, want, []stored.Match{{Tx: tx.Pos, Verdict: verdict}})
	}
	return findingKind{list: list, of: of, confidence: confidence}
}

func (f *finder) shapes() *stored.Finder {
	shapes := stored.New(f.View, f.shape, f.settings.CoinJoin)
	if f.req.GetBrief() {
		shapes.MaxRounds = briefRounds
	}
	return shapes
}

func (f *finder) shapeFindings(ctx context.Context, want shape.Shape, matches []stored.Match) ([]lead, error) {
	txids, err := f.TxIDs(ctx, graph.Column(matches, func(m *stored.Match) schema.Pos { return m.Tx }))
	if err != nil {
		return nil, err
	}
	used, err := settingsOf(want, f.shape)
	leads := make([]lead, len(matches))
	for i := range matches {
		m := &matches[i]
		e := &assayv1.ShapeEvidence{Reason: m.Reason(), Inputs: int64(m.Inputs), Outputs: int64(m.Outputs), PaidSat: m.Paid, SellerInputs: int64(m.Sellers)}
		leads[i] = lead{m.Tx, &assayv1.Finding{
			Id: txids[i], Kind: want.String(), Rule: want.String(), Confidence: *m.Confidence(), Height: m.Tx.Height(), Txids: txids[i : i+1],
			Evidence: &assayv1.Evidence{RuleVersion: shape.Version, Settings: used, Detail: &assayv1.Evidence_Shape{Shape: e}},
		}}
	}
	return leads, err
}
