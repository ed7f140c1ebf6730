package gateway

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/assay-btc/assay/internal/schema"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer"
	"github.com/assay-btc/assay/services/trainer/registry"
)

// maxScorings is how many of the latest scorings a transaction is sought in.
const maxScorings = 8

// scores lists a model's top scores, highest first.
func (f *finder) scores(ctx context.Context, from schema.Pos, limit int) ([]lead, schema.Pos, error) {
	r, err := f.listedScores(ctx)
	if err != nil {
		return nil, 0, err
	}
	return r.list(ctx, f.query, from, limit)
}

// listedScores takes a score's rule for what it is, the name of its model.
func (f *finder) listedScores(ctx context.Context) (*ranking, error) {
	return f.rankings.listed.Get(ctx, struct{}{}, func() (*ranking, error) {
		return withModels(ctx, f.server, func(models *registry.Registry) (*ranking, error) {
			e, err := models.FindScoring(ctx, cmp.Or(f.req.GetModel(), f.req.GetRule()))
			if errors.Is(err, registry.ErrNotScored) {
				err = whyNoScores(ctx, models, e)
			}
			if err != nil {
				return nil, err
			}
			return topScores(ctx, models, e)
		})
	})
}

func whyNoScores(ctx context.Context, models *registry.Registry, e registry.Entry) error {
	record, err := models.Record(ctx, e)
	if err != nil {
		return err
	}
	if err := trainer.CanScoreGraph(e, record); err != nil {
		return err
	}
	return fmt.Errorf("%w; run `assay predict --model %s --findings`", registry.ErrNotScored, e)
}

// scoresOf gives the score of the model that was named, or else of the latest that kept one.
func (f *finder) scoresOf(ctx context.Context, tx *foundTx) ([]lead, error) {
	all, err := f.rankings.scored.Get(ctx, struct{}{}, func() ([]*ranking, error) {
		if _, versioned := f.wantedRule(); versioned || f.req.GetModel() != "" {
			r, err := f.listedScores(ctx)
			return []*ranking{r}, err
		}
		return withModels(ctx, f.server, func(models *registry.Registry) ([]*ranking, error) { return latestScores(ctx, models) })
	})
	for _, r := range all {
		if leads := r.of(tx); leads != nil {
			return leads, nil
		}
	}
	return nil, err
}

func latestScores(ctx context.Context, models *registry.Registry) (all []*ranking, err error) {
	entries, err := models.All(ctx)
	entries = slices.DeleteFunc(entries, func(e registry.Entry) bool { return e.Scoring == nil })
	slices.SortStableFunc(entries, func(a, b registry.Entry) int { return cmp.Compare(a.Scoring.GetTime(), b.Scoring.GetTime()) })
	slices.Reverse(entries)
	for _, e := range entries[:min(len(entries), maxScorings)] {
		r, err := topScores(ctx, models, e)
		if err != nil {
			return nil, err
		}
		all = append(all, r)
	}
	return all, err
}

func topScores(ctx context.Context, models *registry.Registry, e registry.Entry) (*ranking, error) {
	top, err := models.Top(ctx, e)
	return &ranking{top.GetIds(), func(rank int) *assayv1.Finding {
		score := float64(top.GetProbabilities()[rank])
		return &assayv1.Finding{
			Kind: "score", Rule: e.Name, Confidence: int32(math.Round(100 * score)),
			Evidence: &assayv1.Evidence{RuleVersion: e.Version, Detail: &assayv1.Evidence_Score{Score: &assayv1.ScoreEvidence{
				Model: e.String(), Score: score, Height: e.Scoring.GetHeight(), Digest: e.Scoring.GetDigest(),
			}}},
		}
	}}, err
}
