package gateway

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/assay-btc/assay/internal/labels"
	"github.com/assay-btc/assay/internal/labels/store"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// RemoveLabels implements the RPC.
func (s *Server) RemoveLabels(ctx context.Context, req *assayv1.RemoveLabelsRequest) (*assayv1.RemoveLabelsResponse, error) {
	subjects, err := parseSubjects(req.GetAddresses())
	if err != nil {
		return nil, err
	}
	sources := req.GetSources()
	if len(sources)+len(subjects) == 0 {
		return nil, invalid(errors.New("name the lists or the addresses to remove"))
	}
	kept, current, err := s.labelsAt(ctx, "")
	if err != nil {
		return nil, err
	}
	if len(sources) == 0 {
		sources = slices.Collect(maps.Keys(current.Lists))
	}
	named := map[labels.Subject]bool{}
	for _, subject := range subjects {
		named[subject] = true
	}
	edits := map[string]store.Edit{}
	for _, source := range sources {
		if _, exists := current.Lists[source]; !exists {
			return nil, noList(source)
		}
		edits[source] = func(old []labels.Tag) ([]labels.Tag, error) {
			return slices.DeleteFunc(slices.Clone(old), func(t labels.Tag) bool { return len(named) == 0 || named[t.Subject] }), nil
		}
	}
	v, changes, err := kept.Change(ctx, "remove", edits)
	if err != nil {
		return nil, err
	}
	if len(changes) == 0 {
		return nil, status.Error(codes.NotFound, "there is no such label to remove")
	}
	answer := &assayv1.RemoveLabelsResponse{LabelsVersion: v.Version()}
	for _, c := range changes {
		answer.Removed += c.Removed
	}
	return answer, s.reconcile(ctx, "the labels are removed")
}

func noList(source string) error {
	return status.Errorf(codes.NotFound, "there is no list %.200q; `assay labels list` shows the lists", source)
}

func parseSubjects(texts []string) (subjects []labels.Subject, err error) {
	if len(texts) > assayv1.MaxPage {
		return nil, invalid(fmt.Errorf("name at most %d addresses", assayv1.MaxPage))
	}
	subjects = make([]labels.Subject, len(texts))
	for i, text := range texts {
		if subjects[i], err = labels.ParseSubject(text); err != nil {
			return nil, invalid(fmt.Errorf("address %d: %w", i+1, err))
		}
	}
	return subjects, nil
}
