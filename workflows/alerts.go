package workflows

import "go.temporal.io/sdk/workflow"

// raiseAlerts brings the alerts up to the published graph.
func raiseAlerts(workflow.Context, string) error { return nil }
