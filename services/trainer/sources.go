package trainer

import (
	"context"
	"fmt"
	"slices"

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
	if files == nil {
		return s.graphRows(ctx, m, state.Graph, rows.Stamp{})
	}
	key, err := rows.FilesKey(files)
	if err != nil {
		return nil, err
	}
	if files.GetMatches() != "" {
		key += state.Graph
	}
	return s.cached(ctx, m, key, func() (_ rows.Source, err error) {
		var pin *rows.Pin
		if files.GetMatches() != "" {
			if pin, err = rows.PinGraph(ctx, s.Catalog, s.Shards, rows.Stamp{}); err != nil {
				return nil, err
			}
		}
		return rows.OfElliptic(ctx, files, pin, false)
	})
}

// RowsAt is Rows for a graph that was published earlier.
func (s *Server) RowsAt(ctx context.Context, m registry.Loaded, stamp rows.Stamp) (rows.Source, error) {
	return s.graphRows(ctx, m, stamp.Digest, stamp)
}

func (s *Server) graphRows(ctx context.Context, m registry.Loaded, graph string, stamp rows.Stamp) (rows.Source, error) {
	trained := m.Record.GetRequest()
	return s.cached(ctx, m, fmt.Sprintln(graph, trained.GetTask(), trained.GetFeatures()), func() (rows.Source, error) {
		pin, err := rows.PinGraph(ctx, s.Catalog, s.Shards, stamp)
		if err != nil {
			return nil, err
		}
		return taskRows(ctx, pin, trained)
	})
}

func (s *Server) cached(ctx context.Context, m registry.Loaded, key string, open func() (rows.Source, error)) (rows.Source, error) {
	source, err := s.sources.Get(ctx, key, open)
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
