package workflows

import (
	"context"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/client"
	temporalworker "go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/assay-btc/assay/internal/catalog"
	"github.com/assay-btc/assay/internal/rpc"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// Train trains and tests a model, and on request scores the graph with it and explains the top scores.
func Train(ctx workflow.Context, req *assayv1.TrainRequest) error {
	return asJob(ctx, func(ctx workflow.Context, job string) error { return train(ctx, job, req) })
}

// Score scores the graph with a stored model.
func Score(ctx workflow.Context, req *assayv1.ScoreRequest) error {
	return asJob(ctx, func(ctx workflow.Context, job string) error { return score(ctx, job, req.GetModel()) })
}

func train(ctx workflow.Context, job string, req *assayv1.TrainRequest) error {
	var model string
	err := workflow.ExecuteActivity(workflow.WithTaskQueue(ctx, TrainerQueue), training.TrainModel, job, req).Get(ctx, &model)
	if err == nil && req.GetScore() {
		err = score(ctx, job, model)
	}
	if err == nil && req.GetExplain() > 0 {
		err = explain(ctx, job, &assayv1.ExplainTopRequest{Model: model, Top: req.GetExplain()})
	}
	return err
}

func score(ctx workflow.Context, job, model string) error {
	return workflow.ExecuteActivity(workflow.WithTaskQueue(ctx, TrainerQueue), training.ScoreGraph, job, model).Get(ctx, nil)
}

// Training is the activities that call the trainer over gRPC.
type Training struct {
	Catalog *catalog.Catalog
	Trainer assayv1.TrainerServiceClient
}

// training only names methods here.
var training *Training

// trainerSlots is low because one job uses every core. The rest wait in
// Temporal's backlog, which is what adds trainers.
const trainerSlots = 2

// NewTrainingWorker returns a Temporal worker, not yet started, for t.
func NewTrainingWorker(c client.Client, t *Training) temporalworker.Worker {
	w := newWorker(c, t.Catalog, TrainerQueue, trainerSlots)
	w.RegisterActivity(t)
	return w
}

// TrainModel returns the model's NAME@VERSION.
func (t *Training) TrainModel(ctx context.Context, job string, req *assayv1.TrainRequest) (string, error) {
	if err := markRunning(ctx, t.Catalog, job); err != nil {
		return "", err
	}
	made, err := t.Trainer.Train(ctx, &assayv1.TrainTask{Job: job, Run: activity.GetInfo(ctx).WorkflowExecution.RunID, Request: req})
	return made.GetModel(), refusal(err)
}

// ScoreGraph scores every transaction.
func (t *Training) ScoreGraph(ctx context.Context, job, model string) error {
	if err := markRunning(ctx, t.Catalog, job); err != nil {
		return err
	}
	_, err := t.Trainer.Score(ctx, &assayv1.ScoreTask{Job: job, Model: model})
	return refusal(err)
}

// refusal fails the job if a service has said that asking again is of no use.
func refusal(err error) error {
	switch status.Code(err) {
	case codes.FailedPrecondition, codes.InvalidArgument, codes.NotFound, codes.Internal:
		return failed(rpc.Message(err))
	default:
		return rpc.Cause(err)
	}
}
