package workflows

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"
	"google.golang.org/protobuf/proto"

	"github.com/assay-btc/assay/internal/catalog"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// Jobs starts and stops workflows, and keeps their records in step.
type Jobs struct {
	Catalog  *catalog.Catalog
	Temporal client.Client
	// Namespace is the client's.
	Namespace string

	submitting sync.Mutex
}

// Submit starts the job of a record's request, unless it is running, and
// returns its record.
func (j *Jobs) Submit(ctx context.Context, job *assayv1.Job) (*assayv1.Job, error) {
	var request proto.Message
	var run any
	var more []any
	switch r := job.GetRequest().(type) {
	case *assayv1.Job_Scan:
		job, request, run = &assayv1.Job{Kind: "scan", Request: r}, r.Scan, Scan
		if r.Scan.GetFollow() {
			job.Kind, run = kindFollow, Follow
		}
	case *assayv1.Job_Replay:
		job, request, run = &assayv1.Job{Kind: "replay", Request: r}, r.Replay, Replay
	case *assayv1.Job_Backup:
		job, request, run = &assayv1.Job{Kind: kindBackup, Request: r}, r.Backup, Backup
	case *assayv1.Job_Restore:
		job, request, run = &assayv1.Job{Kind: "restore", Request: r}, r.Restore, Restore
	case *assayv1.Job_Train:
		job, request, run = &assayv1.Job{Kind: "train", Request: r}, r.Train, Train
	case *assayv1.Job_Explain:
		job, request, run = &assayv1.Job{Kind: "explain", Request: r}, r.Explain, Explain
	case *assayv1.Job_Study:
		job, request, run = &assayv1.Job{Kind: "study", Request: r}, r.Study, Study
	case *assayv1.Job_Score:
		job, request, run = &assayv1.Job{Kind: "score", Request: r}, r.Score, Score
	default:
		return nil, errors.New("this Assay does not know the job's kind")
	}
	id, err := JobID(job.Kind, request)
	if err != nil {
		return nil, err
	}
	j.submitting.Lock()
	defer j.submitting.Unlock()
	switch old, err := j.Get(ctx, id); {
	case err != nil && !errors.Is(err, catalog.ErrNoJob):
		return nil, err
	case catalog.Unfinished(old):
		if open, err := isOpen(ctx, j.Temporal, id); open || err != nil {
			return old, err
		}
	default:
		// A workflow records its end just before it closes, and may have been
		// stopped between the two. It is then open even if the catalog was lost since.
		if err := terminate(ctx, j.Temporal, id, "it has ended"); err != nil {
			return nil, err
		}
	}
	if job.Kind == kindFollow {
		if err := j.keepTip(ctx, id, job); err != nil {
			return nil, err
		}
		more = []any{Followed{Begun: job.Height != nil}}
	}
	job.Id, job.State, job.Submitted = id, catalog.Queued, time.Now().Unix()
	if err := j.Catalog.ChangeJob(ctx, id, func(record *assayv1.Job) { proto.Reset(record); proto.Merge(record, job) }); err != nil {
		return nil, err
	}
	_, err = j.Temporal.ExecuteWorkflow(ctx, client.StartWorkflowOptions{
		ID: id, TaskQueue: OrchestratorQueue, WorkflowTaskTimeout: heartbeatTimeout,
		WorkflowIDConflictPolicy: enums.WORKFLOW_ID_CONFLICT_POLICY_USE_EXISTING,
	}, run, append([]any{request}, more...)...)
	if err != nil {
		return nil, fmt.Errorf("start the job in Temporal: %w", err)
	}
	return job, nil
}

func (j *Jobs) end(ctx context.Context, id string, outcome Outcome) error {
	if err := terminate(ctx, j.Temporal, id, outcome.State); err != nil {
		return err
	}
	return release(ctx, j.Catalog, id, outcome)
}

// Cancel asks a job's workflow to stop.
func (j *Jobs) Cancel(ctx context.Context, id string) error {
	return j.Temporal.CancelWorkflow(ctx, id, "")
}

// startGrace covers the time from writing a record to starting its workflow.
const startGrace = 10

// Get reads a job's record. One that its workflow left unfinished, by being
// terminated, reads as interrupted.
func (j *Jobs) Get(ctx context.Context, id string) (*assayv1.Job, error) {
	job, err := j.Catalog.Job(ctx, id)
	if err != nil || !catalog.Unfinished(job) || time.Now().Unix()-job.GetSubmitted() < startGrace {
		return job, err
	}
	// The record stands while Temporal is out of reach.
	ask, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	if open, err := isOpen(ask, j.Temporal, id); open || err != nil {
		return job, nil
	}
	if job, err = j.Catalog.Job(ctx, id); err == nil && catalog.Unfinished(job) {
		job.State = catalog.Interrupted
	}
	return job, err
}

func isOpen(ctx context.Context, c client.Client, id string) (bool, error) {
	description, err := c.DescribeWorkflowExecution(ctx, id, "")
	if errors.As(err, new(*serviceerror.NotFound)) {
		return false, nil
	}
	return description.GetWorkflowExecutionInfo().GetStatus() == enums.WORKFLOW_EXECUTION_STATUS_RUNNING, err
}

func terminate(ctx context.Context, c client.Client, id, reason string) error {
	if err := c.TerminateWorkflow(ctx, id, "", reason); !errors.As(err, new(*serviceerror.NotFound)) {
		return err
	}
	return nil
}

// Interrupt ends the workflows that a stopped process left open, before any
// worker starts. A command that was asked for one job must not run others, and
// need not wait for timeouts to learn that their workers are dead. Submitting
// such a job again goes on from its committed tasks.
func (j *Jobs) Interrupt(ctx context.Context) error {
	jobs, err := j.Catalog.Jobs(ctx)
	for _, job := range jobs {
		if err == nil && catalog.Unfinished(job) {
			err = j.end(ctx, job.GetId(), Outcome{State: catalog.Interrupted})
		}
	}
	return err
}
