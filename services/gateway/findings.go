package gateway

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/assay-btc/assay/internal/schema"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

const defaultFindings = 100

// ListFindings implements the RPC. A page holds findings of one kind, unless it is of one transaction.
func (s *Server) ListFindings(ctx context.Context, req *assayv1.ListFindingsRequest) (*assayv1.ListFindingsResponse, error) {
	if err := req.Validate(); err != nil {
		return nil, invalid(err)
	}
	kinds := req.Kinds()
	kind, page, _ := strings.Cut(req.GetPage(), ".")
	from, err := parsePage(page, 0)
	at := slices.Index(kinds, cmp.Or(kind, kinds[0]))
	if err != nil || at < 0 {
		return nil, errBadPage
	}
	return find(ctx, s, req, func(f *finder) (*assayv1.ListFindingsResponse, error) {
		if req.GetTxid() != "" {
			return f.partOf(ctx, kinds)
		}
		answer := new(assayv1.ListFindingsResponse)
		for at, from := at, from; at < len(kinds); at, from = at+1, 0 {
			if len(answer.Findings) > 0 {
				answer.NextPage = &kinds[at]
				break
			}
			k := findingKinds[kinds[at]]
			if req.Decided() {
				k = decided(kinds[at])
			}
			findings, next, err := f.page(ctx, kinds[at], k, from)
			if err != nil {
				return nil, err
			}
			if answer.Findings = findings; next != schema.End {
				if answer.NextPage = new(kinds[at] + "." + *pageOf(next)); !k.ranked {
					answer.NextHeight = new(k.height(next))
				}
				break
			}
		}
		return answer, nil
	})
}

// page lists until it has enough findings that pass the filters, or has read enough.
func (f *finder) page(ctx context.Context, name string, k findingKind, from schema.Pos) (findings []*assayv1.Finding, next schema.Pos, err error) {
	if k.confidence != nil && k.confidence(f) < int64(f.req.GetMinConfidence()) {
		return nil, schema.End, nil
	}
	if rules := assayv1.FindingRules[name]; rules != nil && f.req.GetRule() != "" && !slices.Contains(rules, f.req.GetRule()) {
		return nil, schema.End, nil
	}
	if !k.ranked {
		from = max(from, schema.BlockStart(f.req.GetFrom())<<k.shift)
	}
	past := func(at schema.Pos) bool { return at == schema.End || !k.ranked && k.height(at) > f.lastHeight() }
	limit := cmp.Or(int(f.req.GetLimit()), defaultFindings)
	for batch := limit; !past(from); batch = min(4*batch, max(limit, 1000)) {
		leads, next, err := k.list(f, ctx, from, batch)
		if err != nil {
			return nil, 0, err
		}
		dropped := false
		for _, l := range leads {
			switch {
			case !f.passes(l.Finding):
				dropped = true
			case len(findings) == limit:
				return findings, l.at, nil
			default:
				findings = append(findings, l.Finding)
			}
		}
		f.reads += len(leads)
		if from = next; !past(from) && (len(findings) == limit || f.tired() || !dropped && len(findings) > 0 && !f.req.GetBrief()) {
			return findings, from, nil
		}
	}
	return findings, schema.End, nil
}

// partOf lists the findings that the request's transaction is part of.
func (f *finder) partOf(ctx context.Context, kinds []string) (*assayv1.ListFindingsResponse, error) {
	tx, err := f.subject(ctx, f.req.GetTxid())
	if err != nil {
		return nil, err
	}
	if tx == nil {
		return nil, f.notFound("transaction " + f.req.GetTxid())
	}
	answer := new(assayv1.ListFindingsResponse)
	for _, kind := range kinds {
		leads, err := findingKinds[kind].of(f, ctx, tx)
		if err != nil {
			return nil, err
		}
		for _, l := range leads {
			if f.passes(l.Finding) {
				answer.Findings = append(answer.Findings, l.Finding)
			}
		}
	}
	return answer, nil
}
