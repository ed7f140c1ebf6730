package workflows

import (
	"cmp"
	"context"
	"errors"

	"go.temporal.io/sdk/client"
	temporalworker "go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/assay-btc/assay/internal/catalog"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// Explain explains a model's top scores.
func Explain(ctx workflow.Context, req *assayv1.ExplainTopRequest) error {
	return asJob(ctx, func(ctx workflow.Context, job string) error { return explain(ctx, job, req) })
}

// explain makes each explanation an activity, so that every explainer takes a share.
func explain(ctx workflow.Context, job string, req *assayv1.ExplainTopRequest) error {
	ctx = workflow.WithTaskQueue(ctx, ExplainerQueue)
	var plan *assayv1.ExplainPlan
	if err := workflow.ExecuteActivity(ctx, explaining.PlanExplanations, job, req).Get(ctx, &plan); err != nil {
		return err
	}
	var running []workflow.Future
	var first error
	for _, id := range plan.GetIds() {
		if len(running) == explanationsQueued {
			first, running = cmp.Or(first, running[0].Get(ctx, nil)), running[1:]
		}
		task := &assayv1.ExplainTask{Model: req.GetModel(), Id: id, Height: plan.GetHeight(), Digest: plan.GetDigest()}
		running = append(running, workflow.ExecuteActivity(ctx, explaining.ExplainOne, job, task))
	}
	for _, one := range running {
		first = cmp.Or(first, one.Get(ctx, nil))
	}
	return first
}

// Explaining is the activities that call the explainer over gRPC.
type Explaining struct {
	Catalog   *catalog.Catalog
	Explainer assayv1.ExplainerServiceClient
}

// explaining only names methods here.
var explaining *Explaining

const (
	explainStage = "explain"
	// explainerSlots lets one explanation read the shards while another uses the cores.
	explainerSlots = 2
	// explanationsQueued is enough for many explainers. Each one that waits slows Temporal's every step.
	explanationsQueued = 32
)

// NewExplainingWorker returns a Temporal worker, not yet started, for e.
func NewExplainingWorker(c client.Client, e *Explaining) temporalworker.Worker {
	w := newWorker(c, e.Catalog, ExplainerQueue, explainerSlots)
	w.RegisterActivity(e)
	return w
}

// PlanExplanations finds those that are left to do.
func (e *Explaining) PlanExplanations(ctx context.Context, job string, req *assayv1.ExplainTopRequest) (*assayv1.ExplainPlan, error) {
	plan, err := e.Explainer.Unexplained(ctx, req)
	if err != nil {
		return nil, refusal(err)
	}
	return plan, errors.Join(markRunning(ctx, e.Catalog, job), e.Catalog.ChangeStage(ctx, job, explainStage, func(s *assayv1.Stage) {
		s.Tasks, s.TasksDone, s.TasksKept = plan.GetStored()+int32(len(plan.GetIds())), plan.GetStored(), plan.GetStored()
		s.Total, s.Done, s.Unit = int64(s.Tasks), int64(s.TasksDone), "explanations"
	}))
}

// ExplainOne has one explanation stored.
func (e *Explaining) ExplainOne(ctx context.Context, job string, task *assayv1.ExplainTask) error {
	if _, err := e.Explainer.Store(ctx, task); err != nil {
		return refusal(err)
	}
	return e.Catalog.ChangeStage(ctx, job, explainStage, func(s *assayv1.Stage) {
		s.TasksDone = min(s.TasksDone+1, s.Tasks)
		s.Done = int64(s.TasksDone)
	})
}
