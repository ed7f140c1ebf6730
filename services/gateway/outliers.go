package gateway

import (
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

// outliers lists those of the latest study, the farthest first.
func (q *query) outliers(ctx context.Context, from schema.Pos, limit int) ([]*assayv1.Finding, schema.Pos, error) {
	store, err := q.server.studies(ctx)
	if err != nil {
		return nil, 0, err
	}
	all, err := store.All(ctx)
	if err != nil {
		return nil, 0, err
	}
	latest := slices.IndexFunc(all, func(s *assayv1.Study) bool { return s.GetOutliers() != nil })
	if latest < 0 {
		return nil, 0, status.Error(codes.NotFound, "there is no study of outliers yet; run `assay study outliers`")
	}
	s, result := all[latest], all[latest].GetOutliers()
	txids := graph.Column(result.GetOutliers(), func(o **assayv1.Outlier) string { return (*o).GetTxid() })
	return q.ranked(ctx, txids, from, limit, func(rank int) *assayv1.Finding {
		o := result.GetOutliers()[rank]
		return &assayv1.Finding{
			Kind: "outlier", Rule: result.GetMethod(), Confidence: int32(math.Round(100 * (1 - result.GetMeanDistance()/o.GetDistance()))),
			Evidence: &assayv1.Evidence{RuleVersion: outliers.Version, Settings: s.GetSettings(), Detail: &assayv1.Evidence_Outlier{
				Outlier: &assayv1.OutlierEvidence{Study: s.GetId(), Height: s.GetHeight(), Digest: s.GetDigest(), Payment: o},
			}},
		}
	})
}
