package gateway

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/assay-btc/assay/internal/cases"
	"github.com/assay-btc/assay/internal/rpc"
	"github.com/assay-btc/assay/internal/words"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

const defaultCasesPage = 50

func (s *Server) cases(ctx context.Context) (*cases.Store, error) {
	return s.caseStore.Get(ctx, struct{}{}, func() (*cases.Store, error) { return cases.Open(ctx, s.Catalog) })
}

// SaveCase implements the RPC. The drawing is made here, so a case holds no amount that a caller made up.
func (s *Server) SaveCase(ctx context.Context, req *assayv1.SaveCaseRequest) (*assayv1.Case, error) {
	store, err := s.cases(ctx)
	if err != nil {
		return nil, err
	}
	c := &assayv1.Case{
		Id: req.GetId(), Version: req.GetVersion(), Title: strings.TrimSpace(req.GetTitle()), Notes: req.GetNotes(), SavedBy: rpc.CallerOf(ctx).Name,
		NodeNotes: slices.DeleteFunc(req.GetNodeNotes(), func(n *assayv1.NodeNote) bool { return strings.TrimSpace(n.GetText()) == "" }),
	}
	if req.GetTrace() != nil {
		c.Trace = proto.CloneOf(req.GetTrace())
		c.Trace.Flows = true
		if c.Drawing, err = s.DrawTrace(ctx, c.Trace); err != nil {
			return nil, err
		}
	}
	return store.Save(ctx, c)
}

// ListCases implements the RPC.
func (s *Server) ListCases(ctx context.Context, req *assayv1.ListCasesRequest) (*assayv1.ListCasesResponse, error) {
	store, err := s.cases(ctx)
	if err != nil {
		return nil, err
	}
	all, next, err := store.List(ctx, req.GetPage(), int(cmp.Or(req.GetLimit(), defaultCasesPage)))
	return &assayv1.ListCasesResponse{Cases: all, NextPage: nullIfEmpty(next)}, err
}

// GetCase implements the RPC. A case opens whatever has become of the graph.
func (s *Server) GetCase(ctx context.Context, req *assayv1.CaseRequest) (*assayv1.Case, error) {
	store, err := s.cases(ctx)
	if err != nil {
		return nil, err
	}
	c, err := store.Get(ctx, req.GetId())
	if err != nil {
		return nil, err
	}
	c.Changes, err = read(ctx, s, func(q *query) ([]string, error) { return q.changesSince(ctx, c.GetDrawing()) })
	if err != nil {
		c.Changes = []string{"The drawing cannot be compared with the graph: " + rpc.Message(err) + "."}
	}
	return c, nil
}

func (q *query) changesSince(ctx context.Context, d *assayv1.Drawing) (changes []string, err error) {
	then := d.GetBasis()
	hash, err := q.hashAt(ctx, then.GetHeight())
	if err != nil {
		return nil, err
	}
	switch height := words.Count(then.GetHeight()); {
	case hash != d.GetTipHash():
		changes = append(changes, fmt.Sprintf("The graph no longer has the block at %s on which this was drawn, so some of its transactions may be off the chain.", height))
	case q.Height() > then.GetHeight():
		changes = append(changes, fmt.Sprintf("The graph has grown from block %s to %s since this was drawn, so funds may have moved on.", height, words.Count(q.Height())))
	case q.Counts().Digest.String() != then.GetDigest():
		changes = append(changes, "The graph has been scanned again since this was drawn, and differs.")
	}
	set, err := q.labelSet(ctx)
	if err == nil && set.Version() != then.GetLabelsVersion() {
		changes = append(changes, "The labels have changed since this was drawn.")
	}
	return changes, err
}

// RemoveCase implements the RPC.
func (s *Server) RemoveCase(ctx context.Context, req *assayv1.CaseRequest) (*assayv1.Case, error) {
	store, err := s.cases(ctx)
	if err != nil {
		return nil, err
	}
	return store.Remove(ctx, req.GetId())
}
