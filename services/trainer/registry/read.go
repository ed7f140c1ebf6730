package registry

import (
	"context"
	"fmt"

	"google.golang.org/protobuf/proto"

	"github.com/assay-btc/assay/internal/catalog"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer/pipeline"
	"github.com/assay-btc/assay/services/trainer/weights"
)

func (r *Registry) get(ctx context.Context, name string, into proto.Message) error {
	data, err := catalog.ReadObject(ctx, r.objects, name)
	if err != nil {
		return err
	}
	return proto.Unmarshal(data, into)
}

// Record says how a model was made and how it tested. The caller may change it.
func (r *Registry) Record(ctx context.Context, e Entry) (*assayv1.Model, error) {
	stored, err := r.records.Get(ctx, e.ID, func() (*assayv1.Model, error) {
		record := new(assayv1.Model)
		return record, r.get(ctx, e.ID+".model", record)
	})
	if err != nil {
		return nil, err
	}
	record := proto.CloneOf(stored)
	record.Version, record.Scoring = e.Version, e.Scoring
	return record, nil
}

// Weights reads the safetensors file.
func (r *Registry) Weights(ctx context.Context, e Entry) ([]byte, error) {
	return catalog.ReadObject(ctx, r.objects, e.ID+".weights")
}

// Tested reads the test rows' predictions.
func (r *Registry) Tested(ctx context.Context, e Entry) (*assayv1.Scores, error) {
	scores := new(assayv1.Scores)
	return scores, r.get(ctx, e.ID+".tested", scores)
}

// Top reads the highest probabilities of illicit in the graph, highest first.
func (r *Registry) Top(ctx context.Context, e Entry) (*assayv1.Scores, error) {
	scores := new(assayv1.Scores)
	if e.Top == "" {
		return scores, nil
	}
	return scores, r.get(ctx, e.Top, scores)
}

// Loaded is a model that is ready to score.
type Loaded struct {
	Entry
	Record *assayv1.Model
	Fitted *pipeline.Model
}

// Load finds a model and reads it.
func (r *Registry) Load(ctx context.Context, model string) (l Loaded, err error) {
	if l.Entry, err = r.Find(ctx, model); err != nil {
		return l, err
	}
	if l.Record, err = r.Record(ctx, l.Entry); err != nil {
		return l, err
	}
	l.Fitted, err = r.fitted.Get(ctx, l.ID, func() (*pipeline.Model, error) {
		file, err := r.Weights(ctx, l.Entry)
		if err != nil {
			return nil, err
		}
		t, err := weights.Decode(file)
		if err != nil {
			return nil, fmt.Errorf("model %s: %w", l.Entry, err)
		}
		return pipeline.Load(l.Record.GetRequest(), t)
	})
	return l, err
}
