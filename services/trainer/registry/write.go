package registry

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/assay-btc/assay/internal/build"
	"github.com/assay-btc/assay/internal/catalog"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer/pipeline"
)

// Add stores the next version of a record's name, unless the id has been stored.
func (r *Registry) Add(ctx context.Context, id string, record *assayv1.Model, m *pipeline.Model, tested *assayv1.Scores) (added Entry, err error) {
	file := m.Tensors().Encode(map[string]string{"kind": record.GetKind(), "features": strings.Join(record.GetFeatures(), ",")})
	record.Format, record.WeightsSha256 = Format, fmt.Sprintf("%x", sha256.Sum256(file))
	_, err = r.objects.PutBytes(ctx, id+".weights", file)
	if err = errors.Join(err, r.put(ctx, id+".tested", tested), r.put(ctx, id+".model", record)); err != nil {
		return added, err
	}
	err = r.change(ctx, record.GetName(), func(h *history) error {
		if at := slices.IndexFunc(h.Versions, func(e Entry) bool { return e.ID == id }); at >= 0 {
			added = h.Versions[at]
			return nil
		}
		h.Last++
		added = Entry{Name: record.GetName(), Version: h.Last, ID: id}
		h.Versions = append(h.Versions, added)
		return nil
	})
	return added, err
}

func (r *Registry) put(ctx context.Context, name string, m proto.Message) error {
	data, err := proto.Marshal(m)
	if err == nil {
		_, err = r.objects.PutBytes(ctx, name, data)
	}
	return err
}

// SetTop replaces a model's top scores.
func (r *Registry) SetTop(ctx context.Context, e Entry, scoring *assayv1.Scoring, top *assayv1.Scores) error {
	name, old := e.ID+".top-"+build.NewID(), ""
	if err := r.put(ctx, name, top); err != nil {
		return err
	}
	err := r.change(ctx, e.Name, func(h *history) error {
		at := slices.IndexFunc(h.Versions, func(v Entry) bool { return v.ID == e.ID })
		if at < 0 {
			return fmt.Errorf("%w as %s: it has been removed", ErrNoModel, e)
		}
		old, h.Versions[at].Top, h.Versions[at].Scoring = h.Versions[at].Top, name, scoring
		return nil
	})
	if err != nil || old == "" {
		return err
	}
	return r.catalog.RemoveObjects(ctx, r.objects, catalog.Prefixed(old))
}

// Remove deletes a version with all its objects.
func (r *Registry) Remove(ctx context.Context, e Entry) error {
	err := r.change(ctx, e.Name, func(h *history) error {
		h.Versions = slices.DeleteFunc(h.Versions, func(v Entry) bool { return v.ID == e.ID })
		return nil
	})
	if err != nil {
		return err
	}
	return r.catalog.RemoveObjects(ctx, r.objects, catalog.Prefixed(e.ID+"."))
}
