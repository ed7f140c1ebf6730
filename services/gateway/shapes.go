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
)

// findingCaches holds the segment at which a listing stands, so that its next
// page does not work that out again.
type findingCaches struct {
	services memo.Cache[struct{}, *mixer.Services]
	chains   memo.Cache[segmentKey, []*stored.PeelChain]
	matches  [shape.Other]memo.Cache[segmentKey, []stored.Match]
}

type segmentKey struct {
	segment  int
	settings shape.Settings
}

// pageThrough takes a page from what each segment holds. span gives an item's
// position, and its number of txids.
func pageThrough[T any](q *query, from schema.Pos, limit int, of func(segment int) ([]T, error), span func(*T) (schema.Pos, int)) (page []T, next schema.Pos, err error) {
	first := sort.Search(len(q.Segments), func(i int) bool { return q.Segments[i].To >= from.Height() })
	for s, txids := first, 0; s < len(q.Segments); s++ {
		if s == first+maxPageSegments || len(page) == limit {
			return page, schema.BlockStart(q.Segments[s].From), nil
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

// shapes lists the transactions of one shape.
func shapes(want shape.Shape, s shape.Settings) lister {
	return func(q *query, ctx context.Context, from schema.Pos, limit int) ([]*assayv1.Finding, schema.Pos, error) {
		finder := stored.New(q.View, s, q.settings.CoinJoin)
		page, next, err := pageThrough(q, from, limit, func(segment int) ([]stored.Match, error) {
			return q.found.matches[want].Get(ctx, segmentKey{segment, s}, func() ([]stored.Match, error) { return finder.Matches(ctx, &q.Segments[segment], want) })
		}, func(m *stored.Match) (schema.Pos, int) { return m.Tx, 1 })
		if err != nil {
			return nil, 0, err
		}
		txids, err := q.TxIDs(ctx, graph.Column(page, func(m *stored.Match) schema.Pos { return m.Tx }))
		if err != nil {
			return nil, 0, err
		}
		used, err := settingsOf(want, s)
		findings := make([]*assayv1.Finding, len(page))
		for i := range page {
			m := &page[i]
			e := &assayv1.ShapeEvidence{Reason: m.Reason(), Inputs: int64(m.Inputs), Outputs: int64(m.Outputs), PaidSat: m.Paid, SellerInputs: int64(m.Sellers)}
			findings[i] = &assayv1.Finding{
				Id: txids[i], Kind: want.String(), Rule: want.String(), Confidence: *m.Confidence(), Height: m.Tx.Height(), Txids: txids[i : i+1],
				Evidence: &assayv1.Evidence{RuleVersion: shape.Version, Settings: used, Detail: &assayv1.Evidence_Shape{Shape: e}},
			}
		}
		return findings, next, err
	}
}

func peelChains(s shape.Settings) lister {
	return func(q *query, ctx context.Context, from schema.Pos, limit int) ([]*assayv1.Finding, schema.Pos, error) {
		finder := stored.New(q.View, s, q.settings.CoinJoin)
		page, next, err := pageThrough(q, from, limit, func(segment int) ([]*stored.PeelChain, error) {
			return q.found.chains.Get(ctx, segmentKey{segment, s}, func() ([]*stored.PeelChain, error) { return finder.PeelChains(ctx, &q.Segments[segment]) })
		}, func(c **stored.PeelChain) (schema.Pos, int) { return (*c).Steps[0].Tx, len((*c).Steps) })
		if err != nil {
			return nil, 0, err
		}
		var steps []schema.Pos
		for _, c := range page {
			steps = append(steps, graph.Column(c.Steps, func(s *stored.Step) schema.Pos { return s.Tx })...)
		}
		txids, err := q.TxIDs(ctx, steps)
		if err != nil {
			return nil, 0, err
		}
		used, err := settingsOf(shape.PeelStep, s)
		findings := make([]*assayv1.Finding, len(page))
		for i, c := range page {
			e := &assayv1.PeelChainEvidence{
				Length: int64(len(c.Steps)), LastHeight: c.Remainder.Pos.Height(), PeeledSat: c.Peeled,
				RemainderSat: c.Remainder.Value, RemainderSpent: c.Remainder.SpentBy != 0,
				RemainderVouts: graph.Column(c.Steps, func(s *stored.Step) uint32 { return s.Vout }),
			}
			findings[i] = &assayv1.Finding{
				Id: txids[0], Kind: "peel-chain", Rule: shape.PeelStep.String(), Confidence: int32(s.PeelConfidence), Height: c.Steps[0].Tx.Height(), Txids: txids[:len(c.Steps)],
				Evidence: &assayv1.Evidence{RuleVersion: shape.Version, Settings: used, Detail: &assayv1.Evidence_PeelChain{PeelChain: e}},
			}
			txids = txids[len(c.Steps):]
		}
		return findings, next, err
	}
}
