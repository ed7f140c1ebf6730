package tasks

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/assay-btc/assay/internal/labels"
	"github.com/assay-btc/assay/internal/verdicts"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer/features"
	"github.com/assay-btc/assay/services/trainer/rows"
)

// illicit tells illicit transactions from licit ones.
var illicit = Task{
	Kinds: []string{"cnn", "forest", "gat", "gbt", "gcn", "logistic", "mlp", "svm", "tree"},
	Check: func(req *assayv1.TrainRequest) error {
		if req.GetElliptic() != nil {
			return nil
		}
		return checkGroups(req, features.Groups, features.DefaultGroups)
	},
	Taught: verdicts.IllicitLabels,
	Labelled: func(ctx context.Context, pin *rows.Pin, set *labels.Set, req *assayv1.TrainRequest) (rows.Labelled, error) {
		chain, err := rows.OfChain(ctx, pin, req.GetFeatures())
		chain.Hold = true
		return &rows.LabelledChain{Chain: chain, Labels: set, Request: req}, err
	},
	Rows: func(ctx context.Context, pin *rows.Pin, req *assayv1.TrainRequest) (rows.Source, error) {
		return rows.OfChain(ctx, pin, req.GetFeatures())
	},
	ScoresGraph: true,
}

// checkGroups gives a request the default groups of features, if it names none.
func checkGroups(req *assayv1.TrainRequest, all, defaults []string) error {
	if len(req.GetFeatures()) == 0 {
		req.Features = slices.Clone(defaults)
	}
	for _, group := range req.GetFeatures() {
		if !slices.Contains(all, group) {
			return fmt.Errorf("the groups of features are %s", strings.Join(all, ", "))
		}
	}
	return nil
}
