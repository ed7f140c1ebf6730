package registry

import (
	"context"
	"errors"

	"github.com/assay-btc/assay/internal/catalog"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

func explanationName(e Entry, digest, id string) string { return e.ID + ".why-" + digest + "-" + id }

// PutExplanation stores one with its model, under the graph that it is of.
func (r *Registry) PutExplanation(ctx context.Context, e Entry, why *assayv1.Explanation) error {
	return r.put(ctx, explanationName(e, why.GetDigest(), why.GetId()), why)
}

// Explanation gives nil if none is stored for that graph.
func (r *Registry) Explanation(ctx context.Context, e Entry, digest, id string) (*assayv1.Explanation, error) {
	why := new(assayv1.Explanation)
	if err := r.get(ctx, explanationName(e, digest, id), why); errors.Is(err, catalog.ErrGone) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	why.Stored, why.Model = true, e.String()
	return why, nil
}
