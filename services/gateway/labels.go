package gateway

import (
	"context"
	"errors"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/labels"
	"github.com/assay-btc/assay/internal/labels/store"
	"github.com/assay-btc/assay/internal/network"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

func (s *Server) openLabels(ctx context.Context) (*store.Store, error) {
	return s.labelStore.Get(ctx, struct{}{}, func() (*store.Store, error) { return store.Open(ctx, s.Catalog) })
}

func (s *Server) labelsAt(ctx context.Context, version string) (*store.Store, *store.Version, error) {
	kept, err := s.openLabels(ctx)
	if err != nil {
		return nil, nil, err
	}
	v, err := kept.At(ctx, version)
	if errors.Is(err, store.ErrNoVersion) {
		err = status.Error(codes.NotFound, err.Error()+"; `assay labels list --history` shows those that they had")
	}
	return kept, v, err
}

// labelsOf gives the current labels for a network, but for the demo's. It needs no graph.
func (s *Server) labelsOf(ctx context.Context, networkName string) (*labels.Set, error) {
	params, err := network.Params(networkName)
	if err != nil {
		return nil, invalid(err)
	}
	_, current, err := s.labelsAt(ctx, "")
	if err != nil {
		return nil, err
	}
	return current.InForce(new(graph.Manifest)).For(params), nil
}

// labelSet gives the same version however often one request asks.
func (q *query) labelSet(ctx context.Context) (*labels.Set, error) {
	return q.labels.Get(ctx, struct{}{}, func() (*labels.Set, error) {
		_, current, err := q.server.labelsAt(ctx, "")
		if err != nil {
			return nil, err
		}
		return current.InForce(q.Manifest).For(q.params), nil
	})
}

// placedLabels looks every labelled address up, once for each revision of the
// graph and version of the labels.
func (q *query) placedLabels(ctx context.Context) (*labels.Placed, error) {
	set, err := q.labelSet(ctx)
	if err != nil {
		return nil, err
	}
	return q.placed.Get(ctx, set.Version(), func() (*labels.Placed, error) { return set.Place(ctx, q.View) })
}

func labelMessages(found []labels.Label) []*assayv1.Label {
	messages := make([]*assayv1.Label, len(found))
	for i, l := range found {
		messages[i] = &assayv1.Label{
			Label: l.Label, Source: l.Source, Category: nullIfEmpty(string(l.Category)), Illicit: l.Category.Illicit(),
			Confidence: int32(l.Confidence), WholeEntity: l.WholeEntity,
			Origin: nullIfEmpty(l.Origin), Actor: nullIfEmpty(l.Actor), Via: nullIfEmpty(l.Via),
		}
	}
	return messages
}
