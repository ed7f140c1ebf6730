package workflows

import (
	"context"

	"go.temporal.io/sdk/client"
	temporalworker "go.temporal.io/sdk/worker"

	"github.com/assay-btc/assay/internal/build"
	"github.com/assay-btc/assay/internal/catalog"
	"github.com/assay-btc/assay/internal/rpc"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// Detection is the activities that call the detector over gRPC.
type Detection struct {
	Catalog  *catalog.Catalog
	Detector assayv1.DetectorServiceClient
}

// detection only names methods here.
var detection *Detection

// NewDetectionWorker returns a Temporal worker, not yet started, for d.
func NewDetectionWorker(c client.Client, d *Detection) temporalworker.Worker {
	w := newWorker(c, d.Catalog, DetectorQueue, 0)
	w.RegisterActivity(d)
	return w
}

// FindChains runs the Chains stage.
func (d *Detection) FindChains(ctx context.Context, job, id string) error {
	b, err := d.Catalog.Plan(ctx, id)
	if err != nil {
		return err
	}
	report := func(done int32) error {
		return d.Catalog.ChangeStage(ctx, job, b.Label(build.Chains), func(s *assayv1.Stage) {
			s.Tasks, s.TasksDone, s.Done, s.Total, s.Unit = 1, done, int64(done), 1, "tasks"
		})
	}
	if err := report(0); err != nil {
		return err
	}
	if _, err := d.Detector.FindChains(ctx, &assayv1.FindChainsRequest{Job: job, Build: id}); err != nil {
		return rpc.Cause(err)
	}
	return report(1)
}
