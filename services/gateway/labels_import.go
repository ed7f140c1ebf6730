package gateway

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/assay-btc/assay/internal/labels"
	"github.com/assay-btc/assay/internal/labels/store"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// ImportLabels implements the RPC.
func (s *Server) ImportLabels(ctx context.Context, req *assayv1.ImportLabelsRequest) (*assayv1.ImportLabelsResponse, error) {
	if err := checkImport(req); err != nil {
		return nil, invalid(err)
	}
	answer, given := new(assayv1.ImportLabelsResponse), map[string][]labels.Tag{}
	for _, list := range req.GetLists() {
		tags, err := tagsOf(list, answer)
		if err != nil {
			return nil, invalid(err)
		}
		given[list.GetSource()] = append(given[list.GetSource()], tags...)
	}
	action, edits := "import", map[string]store.Edit{}
	for source, rows := range given {
		tags := labels.Distinct(rows)
		given[source] = tags
		answer.Imported, answer.Duplicates = answer.Imported+int64(len(tags)), answer.Duplicates+int64(len(rows)-len(tags))
		answer.Uncategorized += labels.Summarize(tags).Categories[""]
		edits[source] = func(old []labels.Tag) ([]labels.Tag, error) { return labels.Merge(old, tags), nil }
		if req.GetReplace() {
			action, edits[source] = "replace", replacing(source, tags)
		}
	}
	if answer.Imported == 0 {
		return nil, invalid(nothingToImport(answer.GetProblems()))
	}
	kept, err := s.openLabels(ctx)
	if err != nil {
		return nil, err
	}
	v, changes, err := kept.Change(ctx, action, edits)
	if err != nil {
		return nil, err
	}
	for _, c := range changes {
		answer.Added, answer.Removed = answer.Added+c.Added, answer.Removed+c.Removed
	}
	answer.LabelsVersion, answer.Lists = v.Version(), listMessages(v, slices.Sorted(maps.Keys(given)))
	answer.Conflicts = countConflicts(v.Tags.Without(labels.DemoSource), given)
	return answer, s.reconcile(ctx, "the labels are imported")
}

func checkImport(req *assayv1.ImportLabelsRequest) error {
	rows := 0
	for _, list := range req.GetLists() {
		if err := labels.CheckSource(list.GetSource()); err != nil {
			return err
		}
		if (list.GetSource() == labels.DemoSource) != req.GetDemo() {
			return fmt.Errorf("the list %s is the demo's, and its only one", labels.DemoSource)
		}
		for _, c := range list.GetClaims() {
			rows += len(c.GetAddresses()) + len(c.GetCoinbaseTags())
		}
	}
	if rows > labels.MaxImport || len(req.GetLists()) > labels.MaxLists {
		return fmt.Errorf("one import takes at most %d labels in %d lists", labels.MaxImport, labels.MaxLists)
	}
	return nil
}

func nothingToImport(problems []*assayv1.SkippedRow) error {
	if len(problems) == 0 {
		return errors.New("there are no labels to import")
	}
	return fmt.Errorf("there are no labels to import; the first row was skipped: %s", problems[0].GetReason())
}

// tagsOf reads a list's claims, and notes in the answer the rows that it skips.
func tagsOf(list *assayv1.ClaimList, answer *assayv1.ImportLabelsResponse) (tags []labels.Tag, err error) {
	var row int64
	add := func(subject labels.Subject, l labels.Label, problem error) {
		tag := labels.Tag{Subject: subject, Label: l}
		if row++; problem == nil {
			problem = tag.Check()
		}
		if problem == nil {
			tags = append(tags, tag)
		} else if answer.Skipped++; answer.Skipped <= assayv1.MaxPage {
			answer.Problems = append(answer.Problems, &assayv1.SkippedRow{File: list.GetSource(), Line: row, Reason: problem.Error()})
		}
	}
	for _, c := range list.GetClaims() {
		l := labels.Label{Label: strings.TrimSpace(c.GetLabel()), Source: list.GetSource(), Confidence: labels.DefaultConfidence, Origin: c.GetOrigin(), Actor: c.GetActor()}
		if l.Category, err = labels.CategoryNamed(c.GetCategory()); err != nil {
			return nil, err
		}
		if c.Confidence != nil {
			l.Confidence = int(c.GetConfidence())
		}
		l.WholeEntity = c.GetWholeEntity() || c.WholeEntity == nil && l.Category.Service()
		for _, text := range c.GetAddresses() {
			subject, problem := labels.ParseSubject(text)
			add(subject, l, problem)
		}
		for _, text := range c.GetCoinbaseTags() {
			add(labels.CoinbaseTag(text), l, nil)
		}
	}
	return tags, nil
}

// replacing refuses what would look like a mass delisting.
func replacing(source string, tags []labels.Tag) store.Edit {
	return func(old []labels.Tag) ([]labels.Tag, error) {
		switch {
		case len(tags) == 0 && len(old) > 0:
			return nil, status.Errorf(codes.FailedPrecondition, "nothing was imported: no good row would replace the list %q; `assay labels remove` empties a list", source)
		case len(labels.Summarize(old).IllicitScopes) > 0 && !slices.ContainsFunc(tags, func(t labels.Tag) bool { return t.Category != "" }):
			return nil, status.Errorf(codes.FailedPrecondition, "nothing was imported: the list %q has illicit labels, and the new rows have no category; give them one with --category", source)
		}
		return tags, nil
	}
}

func countConflicts(lists *labels.Lists, given map[string][]labels.Tag) int64 {
	conflicts := map[labels.Subject]bool{}
	for _, tags := range given {
		for _, t := range tags {
			if labels.Conflict(lists.About(t.Subject)) {
				conflicts[t.Subject] = true
			}
		}
	}
	return int64(len(conflicts))
}
