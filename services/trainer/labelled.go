package trainer

import (
	"context"

	"github.com/assay-btc/assay/internal/labels"
	"github.com/assay-btc/assay/internal/labels/store"
	"github.com/assay-btc/assay/internal/network"
	"github.com/assay-btc/assay/internal/verdicts"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer/rows"
	"github.com/assay-btc/assay/services/trainer/tasks"
)

// labelled opens what a request trains on, and says which version of it that is.
func (s *Server) labelled(ctx context.Context, req *assayv1.TrainRequest, saved *Checkpoints) (_ rows.Labelled, origin *assayv1.Origin, err error) {
	origin, files := &assayv1.Origin{Source: FromGraph}, req.GetElliptic()
	var pin *rows.Pin
	if files == nil || files.GetMatches() != "" {
		if pin, err = s.Pin(ctx, saved); err != nil {
			return nil, nil, err
		}
		origin.Network, origin.Height, origin.Digest = &pin.View().Network, &pin.Height, &pin.Digest
	}
	if files != nil {
		fingerprint, err := rows.FilesKey(files)
		if err != nil {
			return nil, nil, err
		}
		origin.Source, origin.Files = FromElliptic, &fingerprint
		table, err := rows.OfElliptic(ctx, files, pin, req.GetCandidates())
		return table, origin, err
	}
	task, err := tasks.Of(req)
	if err != nil {
		return nil, nil, err
	}
	set := new(labels.Lists).For(nil)
	if !task.RuleLabelled {
		if set, err = s.labels(ctx, pin); err != nil {
			return nil, nil, err
		}
		origin.LabelsVersion = new(set.Version())
	}
	taught, err := s.taught(ctx, task)
	if err != nil {
		return nil, nil, err
	}
	if len(taught) > 0 {
		set, origin.VerdictsVersion = set.With(taught), new(verdicts.Version(taught))
	}
	source, err := task.Labelled(ctx, pin, set, req)
	return source, origin, err
}

// taught gives the labels that the verdicts add for a task.
func (s *Server) taught(ctx context.Context, task tasks.Task) ([]labels.Tag, error) {
	if task.Taught == nil {
		return nil, nil
	}
	kept, err := verdicts.OpenStore(ctx, s.Catalog)
	if err != nil {
		return nil, err
	}
	err = kept.Refresh(ctx)
	return task.Taught(kept.All()), err
}

// labels reads those that are in force for a graph.
func (s *Server) labels(ctx context.Context, pin *rows.Pin) (*labels.Set, error) {
	kept, err := store.Open(ctx, s.Catalog)
	if err != nil {
		return nil, err
	}
	current, err := kept.Current(ctx)
	if err != nil {
		return nil, err
	}
	params, err := network.Params(pin.View().Network)
	if err != nil {
		return nil, err
	}
	return current.InForce(pin.View().Manifest).For(params), nil
}
