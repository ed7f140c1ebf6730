package gateway

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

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

func (s *Server) submit(ctx context.Context, job *assayv1.Job) (*assayv1.Job, error) {
	if s.Jobs == nil || s.OnlyFor != "" && s.OnlyFor != rpc.CallerOf(ctx).Name {
		return nil, errBusy
	}
	return s.Jobs.Submit(ctx, job)
}
