package tasks

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/assay-btc/assay/internal/labels"
	"github.com/assay-btc/assay/internal/verdicts"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer/lineage"
	"github.com/assay-btc/assay/services/trainer/nn/nets"
	"github.com/assay-btc/assay/services/trainer/rows"
)

// A row of levels takes 12 KB, and 200 million operations in each epoch.
const mixingRows, mostMixingRows = 4000, 100_000

// DefaultFor is the task of a request that names only a kind of model.
func DefaultFor(kind string) string {
	if kind == nets.LSTMTC {
		return "mixing"
	}
	return Default
}

// mixing tells what the rules call mixing from all else, by trees of transactions.
var mixing = Task{
	Kinds:        []string{"forest", "gbt", nets.LSTMTC, "tree"},
	RuleLabelled: true,
	Check: func(req *assayv1.TrainRequest) error {
		if req.MaxRows = cmp.Or(req.GetMaxRows(), mixingRows); req.GetMaxRows() > mostMixingRows {
			return fmt.Errorf("the mixing task takes at most %d rows", mostMixingRows)
		}
		if len(req.GetFeatures()) > 0 || req.GetCandidates() || req.GetAggregate() || req.GetEmbed() != "" || req.GetAutoencoder() || req.GetBalance() == "smote" {
			return errors.New("the mixing task's rows are levels of trees, so it takes no choice of features, candidates, aggregates, embeddings, autoencoder or SMOTE")
		}
		return nil
	},
	Taught: verdicts.MixingLabels,
	Labelled: func(_ context.Context, pin *rows.Pin, judged *labels.Set, req *assayv1.TrainRequest) (rows.Labelled, error) {
		source := lineage.Open(pin, req)
		source.Judged = judged
		return source, nil
	},
	Rows: func(_ context.Context, pin *rows.Pin, req *assayv1.TrainRequest) (rows.Source, error) {
		return lineage.Open(pin, req), nil
	},
}
