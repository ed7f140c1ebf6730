package gateway

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/assay-btc/assay/internal/catalog"
	"github.com/assay-btc/assay/internal/network"
	"github.com/assay-btc/assay/internal/rpc"
	"github.com/assay-btc/assay/internal/settings"
	"github.com/assay-btc/assay/internal/words"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer/experiment"
)

// errBusy tells a command to wait for the data folder and run the job itself.
var errBusy = status.Error(codes.Unavailable, "another command has the data folder")

// CheckScan refuses a request that no source or graph could make right.
func CheckScan(req *assayv1.ScanRequest) (err error) {
	if req.GetNetwork() != "" {
		_, err = network.Params(req.GetNetwork())
	}
	_, badSettings := settings.Change(nil, req.GetSettings())
	if train := req.GetTrain(); train != nil {
		train.Score = true
		err = errors.Join(err, experiment.Check(train))
	}
	return errors.Join(req.Validate(), err, badSettings)
}

// SubmitScan implements the RPC.
func (s *Server) SubmitScan(ctx context.Context, req *assayv1.ScanRequest) (*assayv1.Job, error) {
	if err := CheckScan(req); err != nil {
		return nil, invalid(err)
	}
	if int(req.GetShards()) > s.Shards.Max {
		return nil, invalid(fmt.Errorf("this cluster has %s", words.Counted(s.Shards.Max, "shard")))
	}
	var err error
	if req.Source, err = s.Paths.source(ctx, req.GetSource()); err != nil {
		return nil, err
	}
	return s.submit(ctx, &assayv1.Job{Request: &assayv1.Job_Scan{Scan: req}})
}

// SubmitReplay implements the RPC.
func (s *Server) SubmitReplay(ctx context.Context, req *assayv1.ReplayRequest) (_ *assayv1.Job, err error) {
	if req.Source, err = s.Paths.source(ctx, req.GetSource()); err != nil {
		return nil, err
	}
	if req.Backup, err = s.Paths.backup(ctx, req.GetBackup()); err != nil {
		return nil, err
	}
	if _, err := read(ctx, s, func(q *query) (any, error) { return nil, q.hasShard(slices.Max(req.Shards())) }); err != nil {
		return nil, err
	}
	return s.submit(ctx, &assayv1.Job{Request: &assayv1.Job_Replay{Replay: req}})
}

// SubmitBackup implements the RPC.
func (s *Server) SubmitBackup(ctx context.Context, req *assayv1.BackupRequest) (_ *assayv1.Job, err error) {
	if req.Backup, err = s.Paths.backup(ctx, req.GetBackup()); err != nil {
		return nil, err
	}
	return s.submit(ctx, &assayv1.Job{Request: &assayv1.Job_Backup{Backup: req}})
}

// SubmitRestore implements the RPC.
func (s *Server) SubmitRestore(ctx context.Context, req *assayv1.RestoreRequest) (_ *assayv1.Job, err error) {
	if req.Backup, err = s.Paths.backup(ctx, req.GetBackup()); err != nil {
		return nil, err
	}
	return s.submit(ctx, &assayv1.Job{Request: &assayv1.Job_Restore{Restore: req}})
}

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

func (s *Server) submit(ctx context.Context, job *assayv1.Job) (*assayv1.Job, error) {
	if s.Jobs == nil || s.OnlyFor != "" && s.OnlyFor != rpc.CallerOf(ctx).Name {
		return nil, errBusy
	}
	return s.Jobs.Submit(ctx, job)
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
