package gateway

import (
	"context"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/assay-btc/assay/internal/catalog"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// RetryJob implements the RPC.
func (s *Server) RetryJob(ctx context.Context, req *assayv1.JobRequest) (*assayv1.Job, error) {
	job, err := s.job(ctx, req.GetId())
	if err != nil {
		return nil, err
	}
	if job.GetState() == catalog.Done {
		return nil, status.Errorf(codes.FailedPrecondition, "job %s is done, so there is nothing to retry", job.GetId())
	}
	return s.submit(ctx, job)
}

// CancelJob implements the RPC.
func (s *Server) CancelJob(ctx context.Context, req *assayv1.JobRequest) (*assayv1.Job, error) {
	job, err := s.job(ctx, req.GetId())
	if err != nil {
		return nil, err
	}
	if !catalog.Unfinished(job) {
		return nil, status.Errorf(codes.FailedPrecondition, "job %s is not running: it is %s", job.GetId(), job.GetState())
	}
	if err := s.Jobs.Cancel(ctx, job.GetId()); err != nil {
		return nil, err
	}
	return s.GetJob(ctx, &assayv1.GetJobRequest{Id: job.GetId(), WaitMs: cancelWaitMs})
}

const cancelWaitMs = 10_000

// ListJobs implements the RPC.
func (s *Server) ListJobs(ctx context.Context, _ *assayv1.ListJobsRequest) (*assayv1.ListJobsResponse, error) {
	jobs, err := s.Catalog.Jobs(ctx)
	for i := 0; i < len(jobs) && err == nil; i++ {
		if catalog.Unfinished(jobs[i]) {
			jobs[i], err = s.job(ctx, jobs[i].GetId())
		}
	}
	return &assayv1.ListJobsResponse{Jobs: jobs}, err
}

// writer is the rescan that is under way, or else the job that may change the graph, or nil.
func (s *Server) writer(ctx context.Context) (*assayv1.Job, error) {
	state, err := s.Catalog.State(ctx)
	if err == nil && state.Beside != nil {
		if job, err := s.job(ctx, state.Beside.Job); err != nil || catalog.Unfinished(job) || state.Writer == "" && job.GetState() == catalog.Interrupted {
			return job, err
		}
	}
	if err != nil || state.Writer == "" {
		return nil, err
	}
	return s.job(ctx, state.Writer)
}

const jobPoll = 10 * time.Millisecond

// GetJob implements the RPC.
func (s *Server) GetJob(ctx context.Context, req *assayv1.GetJobRequest) (*assayv1.Job, error) {
	pause := jobPoll
	if s.OnlyFor == "" { // the catalog is not in this process, or nobody waits to exit
		pause *= 10
	}
	for end := time.Now().Add(time.Duration(req.GetWaitMs()) * time.Millisecond); time.Now().Before(end); time.Sleep(pause) {
		if job, err := s.Catalog.Job(ctx, req.GetId()); err != nil || !catalog.Unfinished(job) {
			return job, err
		}
	}
	return s.job(ctx, req.GetId())
}

func (s *Server) job(ctx context.Context, id string) (*assayv1.Job, error) {
	if s.Jobs != nil {
		return s.Jobs.Get(ctx, id)
	}
	job, err := s.Catalog.Job(ctx, id)
	if catalog.Unfinished(job) { // this process owns the folder, so nothing is running it
		job.State = catalog.Interrupted
	}
	return job, err
}
