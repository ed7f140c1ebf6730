package workflows

import (
	"go.temporal.io/sdk/workflow"

	"github.com/assay-btc/assay/internal/build"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// Scan brings the graph to a source's chain, and then compacts its layers.
func Scan(ctx workflow.Context, req *assayv1.ScanRequest) error {
	return asWriter(ctx, func(ctx workflow.Context, job string) error {
		for more := true; more; req.Rescan = false {
			err := restarting(ctx, job, func() error {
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
				return publish(ctx, job, planned.Build)
			})
			if err != nil {
				return err
			}
		}
		if err := raiseAlerts(ctx, job); err != nil {
			return err
		}
		return restarting(ctx, job, func() error {
			var id string
			if err := workflow.ExecuteActivity(ctx, activities.PlanCompaction, job).Get(ctx, &id); err != nil || id == "" {
				return err
			}
			if err := runStages(ctx, job, id, build.Compact); err != nil {
				return err
			}
			return publish(ctx, job, id)
		})
	})
}
