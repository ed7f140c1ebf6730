package workflows

import (
	"context"

	"go.temporal.io/sdk/workflow"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// Study runs a study on a trainer.
func Study(ctx workflow.Context, req *assayv1.StudyRequest) error {
	return asJob(ctx, func(ctx workflow.Context, job string) error {
		return workflow.ExecuteActivity(workflow.WithTaskQueue(ctx, TrainerQueue), training.RunStudy, job, req).Get(ctx, nil)
	})
}

// RunStudy has the study stored under the job's id.
func (t *Training) RunStudy(ctx context.Context, job string, req *assayv1.StudyRequest) error {
	if err := markRunning(ctx, t.Catalog, job); err != nil {
		return err
	}
	_, err := t.Trainer.Study(ctx, &assayv1.StudyTask{Job: job, Request: req})
	return refusal(err)
}
