package gateway

import (
	"context"
	"sync/atomic"

	"github.com/assay-btc/assay/internal/memo"
	"github.com/assay-btc/assay/internal/prices"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/settings"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/detector/screen"
	"github.com/assay-btc/assay/services/detector/trace"
)

// tracing is what traces and screenings derive from one revision of the graph.
type tracing struct {
	mixers   memo.Cache[struct{}, *trace.Mixers]
	services memo.Cache[string, map[schema.Pos]bool] // by the labels' version
	listing  memo.Cache[string, *screen.Listing]     // the same
	// nearby counts the coins read for subjects that were screened one by one.
	nearby  atomic.Int64
	illicit memo.Cache[illicitKey, *screen.Illicit]
}

func (q *query) ground(ctx context.Context, settings trace.Settings) (g *trace.Ground, err error) {
	g = &trace.Ground{View: q.View, Settings: settings}
	if g.Labels, err = q.placedLabels(ctx); err != nil {
		return nil, err
	}
	g.Services, err = q.tracing.services.Get(ctx, g.Labels.Version(), func() (map[schema.Pos]bool, error) { return trace.ServiceEntities(ctx, q.View, g.Labels) })
	if err != nil {
		return nil, err
	}
	g.Mixers, err = q.tracing.mixers.Get(ctx, struct{}{}, func() (*trace.Mixers, error) { return trace.FindMixers(ctx, q.View, &q.settings.Mixer) })
	return g, err
}

func (q *query) basis(ctx context.Context, labelsVersion string, used any) (*assayv1.Basis, error) {
	times, err := q.Times(ctx, []schema.Pos{schema.BlockStart(q.Height())})
	if err != nil {
		return nil, err
	}
	b := &assayv1.Basis{Height: q.Height(), TipTime: times[0], Digest: q.Counts().Digest.String(), LabelsVersion: nullIfEmpty(labelsVersion)}
	b.Settings, err = settings.Struct(used)
	return b, err
}

func seriesOf(points []*assayv1.Price) (s prices.Series) {
	for _, p := range points {
		s = append(s, prices.Point{Time: p.GetTime(), Price: p.GetPrice()})
	}
	return s
}
