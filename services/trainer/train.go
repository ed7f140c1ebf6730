package trainer

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"google.golang.org/protobuf/proto"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer/experiment"
	"github.com/assay-btc/assay/services/trainer/pipeline"
	"github.com/assay-btc/assay/services/trainer/registry"
)

// Train implements the RPC.
func (s *Server) Train(ctx context.Context, task *assayv1.TrainTask) (*assayv1.ModelRequest, error) {
	saved, err := OpenCheckpoints(ctx, s.Catalog, task.GetJob())
	if err != nil {
		return nil, err
	}
	entry, err := s.train(ctx, task, saved)
	if err == nil {
		err = s.Catalog.ChangeJob(ctx, task.GetJob(), func(j *assayv1.Job) { j.Model = new(entry.String()) })
	}
	if err == nil {
		err = saved.Drop(ctx)
	}
	return &assayv1.ModelRequest{Model: entry.String()}, Final(err)
}

func (s *Server) train(ctx context.Context, task *assayv1.TrainTask, saved *Checkpoints) (entry registry.Entry, err error) {
	req := task.GetRequest()
	if err := experiment.Check(req); err != nil {
		return entry, err
	}
	models, err := s.Registry(ctx)
	if err != nil {
		return entry, err
	}
	versions, _ := models.Versions(ctx, req.GetName()) // if this fails, Add still stores a run once
	if at := slices.IndexFunc(versions, func(e registry.Entry) bool { return e.ID == task.GetRun() }); at >= 0 {
		return versions[at], nil
	}
	progress := s.Catalog.Meter(ctx, task.GetJob(), "train")
	progress(0, 1, "data sets read")
	source, origin, err := s.labelled(ctx, req, saved)
	if err != nil {
		return entry, err
	}
	inputs, err := proto.MarshalOptions{Deterministic: true}.Marshal(&assayv1.Model{Data: origin, Features: source.Columns(), FeaturesVersion: int32(source.Version())})
	if err != nil {
		return entry, err
	}
	saved = saved.Within(fmt.Sprintf("%.8x", sha256.Sum256(inputs)))
	result, err := experiment.Run(ctx, req, source, &pipeline.Journal{Get: saved.Get, Put: saved.Put, Progress: func(learner string, done, total, kept int) {
		if kept > 0 && done == kept+1 {
			_ = s.Catalog.ChangeJob(ctx, task.GetJob(), func(j *assayv1.Job) { // a note that is lost costs nothing
				j.Notes = append(j.Notes, fmt.Sprintf("Resumed %s after %d of %d rounds.", learner, kept, total))
			})
		}
		progress(min(done, total-1), total, "rounds of "+learner)
	}})
	if err != nil {
		return entry, err
	}
	progress(1, 1, "models")
	proto.Merge(result.Record.GetData(), origin)
	result.Record.Created = time.Now().Unix()
	return models.Add(ctx, task.GetRun(), result.Record, result.Model, result.Tested)
}
