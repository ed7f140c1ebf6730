package gateway

import (
	"context"
	"maps"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/settings"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/detector/shape"
	"github.com/assay-btc/assay/services/detector/shape/stored"
)

// briefRounds is how far beyond its segment a brief listing follows a peel chain.
const briefRounds = 500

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
