package gateway

import (
	"context"
	"errors"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/assay-btc/assay/internal/catalog"
	"github.com/assay-btc/assay/internal/network"
	"github.com/assay-btc/assay/internal/rpc"
	"github.com/assay-btc/assay/internal/settings"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// errBusy tells a command to wait for the data folder and run the job itself.
var errBusy = status.Error(codes.Unavailable, "another command has the data folder")

// CheckScan refuses a request that no source or graph could make right.
func CheckScan(req *assayv1.ScanRequest) (err error) {
	if req.GetNetwork() != "" {
		_, err = network.Params(req.GetNetwork())
	}
	_, badSettings := settings.Change(nil, req.GetSettings())
	return errors.Join(req.Validate(), err, badSettings)
}

// SubmitScan implements the RPC.
func (s *Server) SubmitScan(ctx context.Context, req *assayv1.ScanRequest) (*assayv1.Job, error) {
	if err := CheckScan(req); err != nil {
		return nil, invalid(err)
	}
	return s.submit(ctx, &assayv1.Job{Request: &assayv1.Job_Scan{Scan: req}})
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
	for end := time.Now().Add(time.Duration(req.GetWaitMs()) * time.Millisecond); time.Now().Before(end); time.Sleep(jobPoll) {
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
