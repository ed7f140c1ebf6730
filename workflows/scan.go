package workflows

import (
	"go.temporal.io/sdk/workflow"

	"github.com/assay-btc/assay/internal/build"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// Scan brings the graph to a source's chain, and on request trains a model on it.
func Scan(ctx workflow.Context, req *assayv1.ScanRequest) error {
	return asWriter(ctx, func(ctx workflow.Context, job string) error {
		if err := addBlocks(ctx, job, req); err != nil {
			return err
		}
		if err := raiseAlerts(ctx, job); err != nil {
			return err
		}
		if err := compact(ctx, job); err != nil || req.GetTrain() == nil {
			return err
		}
		if err := workflow.ExecuteActivity(ctx, activities.Yield, job).Get(ctx, nil); err != nil {
			return err
		}
		return train(ctx, job, req.GetTrain())
	})
}

func addBlocks(ctx workflow.Context, job string, req *assayv1.ScanRequest) error {
	for more, held := true, false; more || held; req.Rescan = held {
		err := restarting(ctx, job, func() (err error) {
			var planned build.Planned
			if err := workflow.ExecuteActivity(ctx, activities.PlanScan, job, req).Get(ctx, &planned); err != nil {
				return err
			}
			kind := build.Scan
			if planned.Compacting {
				kind = build.Compact
			}
			if more = planned.More; planned.Added > 0 || planned.Compacting {
				if err := runStages(ctx, job, planned.Build, kind); err != nil {
					return err
				}
			}
			held, err = publish(ctx, job, planned.Build)
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func compact(ctx workflow.Context, job string) error {
	return restarting(ctx, job, func() error {
		var id string
		if err := workflow.ExecuteActivity(ctx, activities.PlanCompaction, job).Get(ctx, &id); err != nil || id == "" {
			return err
		}
		if err := runStages(ctx, job, id, build.Compact); err != nil {
			return err
		}
		_, err := publish(ctx, job, id)
		return err
	})
}
