package gateway

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/assay-btc/assay/internal/labels"
	"github.com/assay-btc/assay/internal/labels/store"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

const defaultLabelsPage = 1000

// ListLabels implements the RPC. A page names its version, so that an import
// between two pages does not show.
func (s *Server) ListLabels(ctx context.Context, req *assayv1.ListLabelsRequest) (*assayv1.ListLabelsResponse, error) {
	version, skip := req.GetVersion(), uint64(0)
	if req.GetPage() != "" {
		var number string
		var err error
		version, number, _ = strings.Cut(req.GetPage(), ".")
		if skip, err = strconv.ParseUint(number, 10, 31); err != nil {
			return nil, errBadPage
		}
	}
	kept, v, err := s.labelsAt(ctx, version)
	if err != nil {
		return nil, err
	}
	_, manifest, err := s.Catalog.Current(ctx)
	if err != nil {
		return nil, err
	}
	answer, limit := &assayv1.ListLabelsResponse{LabelsVersion: nullIfEmpty(v.Version())}, uint64(cmp.Or(req.GetLimit(), defaultLabelsPage))
	var passed uint64
	// turn counts an item, and says whether it is on this page and whether to go on.
	turn := func() (show, more bool) {
		if passed++; passed > skip+limit {
			answer.NextPage = new(fmt.Sprintf("%s.%d", v.Version(), skip+limit))
			return false, false
		}
		return passed > skip, true
	}
	switch lists := v.InForce(manifest); {
	case req.GetHistory():
		answer.History, err = labelHistory(kept.History(ctx, v), req.GetSource(), turn)
	case req.WantsLabels():
		if _, exists := v.Lists[req.GetSource()]; !exists && req.GetSource() != "" {
			return nil, noList(req.GetSource())
		}
		answer.Labels, err = labelRows(lists, req, turn)
	default:
		var sources []string
		for _, p := range lists.Parts {
			sources = slices.AppendSeq(sources, maps.Keys(p.Lists))
		}
		slices.Sort(sources)
		answer.Lists = listMessages(v, sources)
	}
	return answer, err
}

func labelHistory(history iter.Seq2[*store.Directory, error], source string, turn func() (bool, bool)) (changes []*assayv1.LabelChange, _ error) {
	for d, err := range history {
		if err != nil {
			return nil, err
		}
		for _, c := range d.Changes {
			if source != "" && c.Source != source {
				continue
			}
			if show, more := turn(); !more {
				return changes, nil
			} else if show {
				changes = append(changes, &assayv1.LabelChange{LabelsVersion: d.Version(), Time: d.Time, Source: c.Source, Action: c.Action, Added: c.Added, Removed: c.Removed})
			}
		}
	}
	return changes, nil
}

func labelRows(lists *labels.Lists, req *assayv1.ListLabelsRequest, turn func() (bool, bool)) (rows []*assayv1.LabelRow, err error) {
	filter := labels.Filter{Source: req.GetSource(), Conflicts: req.GetConflicts()}
	if filter.Category, err = labels.CategoryNamed(req.GetCategory()); err != nil {
		return nil, invalid(err)
	}
	if filter.Subjects, err = parseSubjects(req.GetAddresses()); err != nil {
		return nil, err
	}
	for t := range lists.Select(filter) {
		if show, more := turn(); !more {
			break
		} else if !show {
			continue
		}
		row := &assayv1.LabelRow{
			Label: t.Label.Label, Source: t.Source, Category: nullIfEmpty(string(t.Category)), Confidence: int32(t.Confidence), WholeEntity: t.WholeEntity,
			Origin: nullIfEmpty(t.Origin), Actor: nullIfEmpty(t.Actor), Conflict: labels.Conflict(lists.About(t.Subject)),
		}
		switch text := new(t.Subject.String()); t.Subject.Kind() {
		case "txid":
			row.Txid = text
		case "coinbase_tag":
			row.CoinbaseTag = text
		default:
			row.Address = text
		}
		rows = append(rows, row)
	}
	return rows, nil
}

func listMessages(v *store.Version, sources []string) (messages []*assayv1.LabelList) {
	for _, source := range sources {
		list := v.Lists[source]
		m := &assayv1.LabelList{Source: source, Labels: list.Labels, Updated: list.Updated}
		for category, n := range list.Categories {
			m.Categories = append(m.Categories, &assayv1.CategoryCount{Category: nullIfEmpty(string(category)), Labels: n})
		}
		slices.SortFunc(m.Categories, func(a, b *assayv1.CategoryCount) int {
			return cmp.Or(cmp.Compare(b.GetLabels(), a.GetLabels()), cmp.Compare(a.GetCategory(), b.GetCategory()))
		})
		messages = append(messages, m)
	}
	return messages
}
