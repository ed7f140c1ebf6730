package trainer

import (
	"context"
	"fmt"
	"slices"

	"github.com/assay-btc/assay/internal/labels"
	"github.com/assay-btc/assay/internal/labels/store"
	"github.com/assay-btc/assay/internal/network"
	"github.com/assay-btc/assay/internal/verdicts"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer/registry"
	"github.com/assay-btc/assay/services/trainer/rows"
	"github.com/assay-btc/assay/services/trainer/tasks"
)

// The sources of a model's rows.
const (
	FromGraph    = "graph"
	FromElliptic = "elliptic"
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
	set, err := s.labels(ctx, pin)
	if err != nil {
		return nil, nil, err
	}
	task, err := tasks.Of(req)
	if err != nil {
		return nil, nil, err
	}
	if task.RuleLabelled {
		set = new(labels.Lists).For(nil)
	} else {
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

// Rows opens the rows that a model scores: the published graph's, or those of
// some files. It refuses rows that have other features than the model learned from.
func (s *Server) Rows(ctx context.Context, m registry.Loaded, files *assayv1.Files) (rows.Source, error) {
	trained := m.Record.GetRequest()
	if own := trained.GetElliptic(); own == nil && files != nil {
		return nil, fmt.Errorf("model %s was built on the graph's features, which Elliptic's rows do not have", m.Entry)
	} else if own != nil && files == nil {
		return nil, fmt.Errorf("model %s was built on Elliptic's features, which the graph does not have; name those files with --elliptic", m.Entry)
	}
	state, err := s.Catalog.State(ctx)
	if err != nil {
		return nil, err
	}
	key := fmt.Sprint(state.Graph, trained.GetTask(), trained.GetFeatures())
	if files != nil {
		if key, err = rows.FilesKey(files); files.GetMatches() != "" {
			key += state.Graph
		}
	}
	if err != nil {
		return nil, err
	}
	source, err := s.sources.Get(ctx, key, func() (_ rows.Source, err error) {
		var pin *rows.Pin
		if files == nil || files.GetMatches() != "" {
			if pin, err = rows.PinGraph(ctx, s.Catalog, s.Shards, rows.Stamp{}); err != nil {
				return nil, err
			}
		}
		if files != nil {
			return rows.OfElliptic(ctx, files, pin, false)
		}
		return taskRows(ctx, pin, trained)
	})
	if err != nil {
		return nil, err
	}
	return source, fits(m, source)
}

// RowsAt is Rows for a graph that was published earlier.
func (s *Server) RowsAt(ctx context.Context, m registry.Loaded, stamp rows.Stamp) (rows.Source, error) {
	trained := m.Record.GetRequest()
	source, err := s.sources.Get(ctx, fmt.Sprint(stamp, trained.GetTask(), trained.GetFeatures()), func() (rows.Source, error) {
		pin, err := rows.PinGraph(ctx, s.Catalog, s.Shards, stamp)
		if err != nil {
			return nil, err
		}
		return taskRows(ctx, pin, trained)
	})
	if err != nil {
		return nil, err
	}
	return source, fits(m, source)
}

func taskRows(ctx context.Context, pin *rows.Pin, trained *assayv1.TrainRequest) (rows.Source, error) {
	task, err := tasks.Of(trained)
	if err != nil {
		return nil, fmt.Errorf("this Assay does not know models of the %s task; upgrade Assay", trained.GetTask())
	}
	return task.Rows(ctx, pin, trained)
}

func fits(m registry.Loaded, source rows.Source) error {
	needs, has := m.Record.GetFeatures(), source.Columns()
	switch {
	case int(m.Record.GetFeaturesVersion()) != source.Version():
		return fmt.Errorf("model %s was built on version %d of the features, and these are version %d; train it again", m.Entry, m.Record.GetFeaturesVersion(), source.Version())
	case !slices.Equal(needs, has):
		return fmt.Errorf("model %s was built on %d features, and these rows have %d others; give --matches if it was trained with them, and only then", m.Entry, len(needs), len(has))
	}
	return nil
}
