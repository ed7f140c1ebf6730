package experiment

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer/evaluate"
	"github.com/assay-btc/assay/services/trainer/pipeline"
	"github.com/assay-btc/assay/services/trainer/registry"
	"github.com/assay-btc/assay/services/trainer/tasks"
)

const (
	maxFolds    = 20
	defaultRows = 200_000
	minRows     = 4 * evaluate.MinRows // two classes on two sides
	maxRows     = 5_000_000
)

// Check fills in a request's defaults, and refuses one that no data could make right.
func Check(req *assayv1.TrainRequest) error {
	req.Name, req.Task = cmp.Or(req.GetName(), req.GetKind()), cmp.Or(req.GetTask(), tasks.DefaultFor(req.GetKind()))
	if req.GetExplain() != 0 {
		if err := (&assayv1.ExplainTopRequest{Top: req.GetExplain()}).Validate(); err != nil {
			return err
		}
		req.Score = true
	}
	grid, err := points(req.GetGrid())
	for i := 0; i < len(grid) && err == nil; i++ {
		_, err = pipeline.NewRecipe(req, grid[i])
	}
	return cmp.Or(err, registry.CheckName(req.GetName()), checkSplit(req), tasks.Check(req), checkData(req))
}

func checkSplit(req *assayv1.TrainRequest) error {
	switch {
	case !slices.Contains([]string{"", "temporal", "random"}, req.GetSplit()):
		return errors.New("the split must be temporal or random")
	case req.GetFolds() < 0 || req.GetFolds() == 1 || req.GetFolds() > maxFolds:
		return fmt.Errorf("folds must be from 2 to %d", maxFolds)
	case req.GetFolds() > 0 && req.GetSplit() == "temporal", req.LastStep != nil && (req.GetFolds() > 0 || req.GetSplit() == "random"):
		return errors.New("folds and a random split ignore time, so they go with no temporal split or last step")
	}
	return nil
}

func checkData(req *assayv1.TrainRequest) error {
	if files := req.GetElliptic(); files != nil {
		switch {
		case files.GetFolder() == "":
			return errors.New("matches are of Elliptic's rows, so name its folder too")
		case req.GetScore() || len(req.GetFeatures()) > 0 || req.GetMaxRows() != 0:
			return errors.New("Elliptic's files bring their own rows and features, so such a model takes no choice of those, and cannot score the graph") //nolint:staticcheck // a name
		case req.GetCandidates() && files.GetMatches() == "":
			return errors.New("only matches tell which of Elliptic's rows are mixer candidates; see `assay elliptic match`")
		}
		return nil
	}
	if req.MaxRows = cmp.Or(req.GetMaxRows(), defaultRows); req.GetMaxRows() < minRows || req.GetMaxRows() > maxRows {
		return fmt.Errorf("the most rows must be from %d to %d", minRows, maxRows)
	}
	return nil
}
