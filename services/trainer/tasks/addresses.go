package tasks

import (
	"context"
	"errors"
	"fmt"
	"maps"

	"github.com/assay-btc/assay/internal/labels"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer/addresses"
	"github.com/assay-btc/assay/services/trainer/rows"
)

const (
	defaultConfidence = 0.8
	// Labels name few owners of a category, so each of them is tested.
	categoryFolds = 5
)

// category tells what kind of business an address belongs to. A wallet's habits
// would only let it learn the owners by heart.
var category = ofAddresses(false, []string{addresses.Activity, addresses.Entity}, func(req *assayv1.TrainRequest) error {
	if req.GetSplit() == "" && req.GetFolds() == 0 && req.LastStep == nil {
		req.Folds = categoryFolds
	}
	if req.GetCategory() == "" {
		return nil
	}
	named, err := labels.CategoryNamed(req.GetCategory())
	req.Category = string(named)
	return err
})

// owner tells whose an address is. Its entity would give that away.
var owner = ofAddresses(true, []string{addresses.Activity, addresses.Habits}, func(*assayv1.TrainRequest) error { return nil })

// addressSettings suit many classes, some of which have a handful of rows.
var addressSettings = map[string]map[string]string{
	"gbt": {"trees": "80", "min_rows": "3", "leaves": "15", "l2": "1", "feature_share": "0.3", "row_share": "0.8"},
	"mlp": {},
}

func ofAddresses(owners bool, groups []string, check func(*assayv1.TrainRequest) error) Task {
	return Task{
		Kinds: []string{"gbt", "mlp"}, Addresses: true,
		Check: func(req *assayv1.TrainRequest) error {
			if req.GetAggregate() || req.GetEmbed() != "" || req.GetAutoencoder() || req.GetCandidates() {
				return fmt.Errorf("aggregates, embeddings, the autoencoder and mixer candidates are of transactions, and the %s task is of addresses", req.GetTask())
			}
			if req.MinConfidence == nil {
				req.MinConfidence = new(defaultConfidence)
			}
			settings := maps.Clone(addressSettings[req.GetKind()])
			if req.GetEpochs() != 0 {
				delete(settings, "trees")
			}
			maps.Copy(settings, req.GetSettings())
			req.Settings = settings
			return errors.Join(assayv1.CheckConfidence(req.GetMinConfidence()), checkGroups(req, addresses.Groups, groups), check(req))
		},
		Labelled: func(_ context.Context, pin *rows.Pin, set *labels.Set, req *assayv1.TrainRequest) (rows.Labelled, error) {
			return addresses.NewLabelled(pin, set, req, owners)
		},
		Rows: func(_ context.Context, pin *rows.Pin, req *assayv1.TrainRequest) (rows.Source, error) {
			return addresses.New(pin, req.GetFeatures())
		},
	}
}
