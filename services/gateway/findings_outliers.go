package gateway

import (
	"cmp"
	"context"
	"math"
	"slices"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer/study/outliers"
)

var errNoOutliers = status.Error(codes.NotFound, "there is no study of outliers yet; run `assay study outliers`")

// outliers lists those of the latest study, the farthest first.
func (f *finder) outliers(ctx context.Context, from schema.Pos, limit int) ([]lead, schema.Pos, error) {
	r, err := f.latestOutliers(ctx)
	if r == nil {
		return nil, 0, cmp.Or(err, errNoOutliers)
	}
	return r.list(ctx, f.query, from, limit)
}

func (f *finder) outliersOf(ctx context.Context, tx *foundTx) ([]lead, error) {
	r, err := f.latestOutliers(ctx)
	if r == nil {
		return nil, err
	}
	return r.of(tx), nil
}

// latestOutliers is nil if there is no such study.
func (f *finder) latestOutliers(ctx context.Context) (*ranking, error) {
	return f.rankings.outliers.Get(ctx, struct{}{}, func() (*ranking, error) {
		store, err := f.server.studies(ctx)
		if err != nil {
			return nil, err
		}
		all, err := store.All(ctx)
		latest := slices.IndexFunc(all, func(s *assayv1.Study) bool { return s.GetOutliers() != nil })
		if err != nil || latest < 0 {
			return nil, err
		}
		return rankOutliers(all[latest]), nil
	})
}

func rankOutliers(s *assayv1.Study) *ranking {
	result := s.GetOutliers()
	txids := graph.Column(result.GetOutliers(), func(o **assayv1.Outlier) string { return (*o).GetTxid() })
	return &ranking{txids, func(rank int) *assayv1.Finding {
		o := result.GetOutliers()[rank]
		return &assayv1.Finding{
			Kind: "outlier", Rule: result.GetMethod(), Confidence: int32(math.Round(100 * (1 - result.GetMeanDistance()/o.GetDistance()))),
			Evidence: &assayv1.Evidence{RuleVersion: outliers.Version, Settings: s.GetSettings(), Detail: &assayv1.Evidence_Outlier{
				Outlier: &assayv1.OutlierEvidence{Study: s.GetId(), Height: s.GetHeight(), Digest: s.GetDigest(), Payment: o},
			}},
		}
	}}
}
