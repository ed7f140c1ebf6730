package rows

import (
	"context"
	"fmt"
	"slices"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/labels"
	"github.com/assay-btc/assay/internal/schema"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/features"
)

// LabelledChain is the graph's transactions, with the classes that some labels give them.
type LabelledChain struct {
	*Chain
	Labels  *labels.Set
	Request *assayv1.TrainRequest
}

// Classes implements Labelled.
func (c *LabelledChain) Classes(ctx context.Context) (s *dataset.Set, notes []string, err error) {
	limit := int(c.Request.GetMaxRows())
	if c.Request.GetCandidates() {
		limit = 0 // few of a sample would be candidates
	}
	err = c.Read(ctx, func(v *graph.View) (err error) {
		s, err = features.Classes(ctx, v, c.Labels, limit, c.Request.GetSeed())
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	if c.View().Source.Disposable {
		notes = append(notes, "The chain and its labels are simulated, so these figures say nothing about real money.")
	}
	for class, thinning := range s.Thinning {
		if thinning > 1 {
			notes = append(notes, fmt.Sprintf("One in %.1f of the %s transactions was sampled. The figures and the scores hold for that mix of classes.", thinning, s.Classes[class]))
		}
	}
	if !c.Request.GetCandidates() {
		return s, notes, nil
	}
	is, err := areCandidates(ctx, c.Pin, positions(s.Keys))
	kept := slices.DeleteFunc(dataset.Labelled(s.Y), func(row int32) bool { return err != nil || !is[row] })
	return s.Take(kept), append(notes, "It learned from mixer candidates alone, and its scores of other transactions mean little."), err
}

func areCandidates(ctx context.Context, pin *Pin, txs []schema.Pos) (is []bool, err error) {
	err = pin.Read(ctx, func(v *graph.View) error {
		f, err := features.New(v, features.DefaultGroups)
		if err == nil {
			is, err = f.Candidates(ctx, txs)
		}
		return err
	})
	return is, err
}
