package workflows

import (
	"context"

	"go.temporal.io/sdk/workflow"

	"github.com/assay-btc/assay/internal/rpc"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// raiseAlerts brings the alerts up to the published graph.
func raiseAlerts(ctx workflow.Context, job string) error {
	if workflow.GetVersion(ctx, "alerts", workflow.DefaultVersion, 1) == workflow.DefaultVersion {
		return nil
	}
	return workflow.ExecuteActivity(workflow.WithTaskQueue(ctx, DetectorQueue), detection.RaiseAlerts, job).Get(ctx, nil)
}

// RaiseAlerts has the detector record what is new. Delivery is no part of a job.
func (d *Detection) RaiseAlerts(ctx context.Context, _ string) error {
	if _, err := d.Detector.RaiseAlerts(ctx, &assayv1.RaiseAlertsRequest{}); err != nil {
		return rpc.Cause(err)
	}
	return nil
}
