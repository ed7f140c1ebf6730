package gateway

import (
	"cmp"
	"context"
	"hash/crc32"
	"slices"
	"strings"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/assay-btc/assay/internal/rpc"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/verdicts"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

const txidDigits = 64

// SetVerdict implements the RPC.
func (s *Server) SetVerdict(ctx context.Context, req *assayv1.SetVerdictRequest) (*assayv1.Finding, error) {
	if err := req.Validate(); err != nil {
		return nil, invalid(err)
	}
	return find(ctx, s, &assayv1.ListFindingsRequest{Settings: req.GetSettings(), Model: req.GetModel()}, func(f *finder) (*assayv1.Finding, error) {
		f.withoutService = true
		finding, err := f.finding(ctx, req.GetKind(), req.GetId())
		if err != nil {
			return nil, err
		}
		if !strings.EqualFold(finding.GetId(), req.GetId()) {
			return nil, status.Errorf(codes.NotFound, "no %s finding has that id; the transaction is part of %s", req.GetKind(), finding.GetId())
		}
		v := &verdicts.Verdict{
			Kind: finding.GetKind(), ID: finding.GetId(), State: req.GetState(), Conduct: cmp.Or(req.GetConduct(), verdicts.DefaultConduct(req.GetKind(), req.GetState())),
			By: rpc.CallerOf(ctx).Name, Time: time.Now().Unix(), Note: strings.TrimSpace(req.GetNote()),
			Rule: finding.GetRule(), Confidence: finding.GetConfidence(), Height: finding.GetHeight(), Txids: finding.GetTxids(),
		}
		if finding.GetEvidence().GetMixerService() != nil {
			if v.Txids, err = f.servicePayouts(ctx, finding); err != nil {
				return nil, err
			}
		}
		v.Txids = v.Txids[:min(len(v.Txids), verdicts.MaxTxids)]
		finding.Verdict = verdictMessage(v)
		return finding, f.verdicts.Put(ctx, v)
	})
}

// finding gives one finding with its verdict. One that has a verdict and is no
// longer found comes as it was judged, with no evidence, so that it can be
// reopened. A txid that is no finding's id gives the first that it is part of.
func (f *finder) finding(ctx context.Context, kind, id string) (*assayv1.Finding, error) {
	id = strings.ToLower(id)
	tx, err := f.subject(ctx, id[:min(len(id), txidDigits)])
	var leads []lead
	if tx != nil {
		leads, err = findingKinds[kind].of(f, ctx, tx)
	}
	if err != nil {
		return nil, err
	}
	v := f.verdicts.Of(kind, id)
	for _, l := range leads {
		if l.GetId() == id {
			l.Verdict = verdictMessage(v)
			return l.Finding, nil
		}
	}
	switch {
	case v != nil:
		return &assayv1.Finding{Id: id, Kind: kind, Rule: v.Rule, Confidence: v.Confidence, Height: v.Height, Txids: listed(f, v.Txids), Verdict: verdictMessage(v)}, nil
	case tx == nil:
		return nil, f.notFound("transaction " + id[:txidDigits])
	case len(leads) > 0 && id == tx.id:
		leads[0].Verdict = verdictMessage(f.verdicts.Of(kind, leads[0].GetId()))
		return leads[0].Finding, nil
	}
	return nil, status.Errorf(codes.NotFound, "there is no %s finding %s", kind, id)
}

// decided lists a kind's findings from their verdicts, by height, which spares a search of the graph.
func decided(kind string) findingKind {
	const shift = 12 // room for more of the id's checksum
	place := func(v *verdicts.Verdict) schema.Pos {
		start := schema.BlockStart(v.Height) << shift
		return start + schema.Pos(crc32.ChecksumIEEE([]byte(v.ID)))%(schema.BlockStart(1)<<shift)
	}
	return findingKind{shift: shift, list: func(f *finder, ctx context.Context, from schema.Pos, limit int) (leads []lead, next schema.Pos, err error) {
		type placed struct {
			at schema.Pos
			id string
		}
		var all []placed
		for _, v := range f.verdicts.All() {
			if v.Kind == kind && v.State == f.req.GetState() && place(v) >= from {
				all = append(all, placed{place(v), v.ID})
			}
		}
		slices.SortFunc(all, func(a, b placed) int { return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.id, b.id)) })
		for i, v := range all {
			if i > 0 && (i >= limit || f.tired()) && v.at != all[i-1].at {
				return leads, v.at, nil
			}
			finding, err := f.finding(ctx, kind, v.id)
			if err != nil {
				return nil, 0, err
			}
			leads = append(leads, lead{v.at, finding})
		}
		return leads, schema.End, nil
	}}
}

func verdictMessage(v *verdicts.Verdict) *assayv1.Verdict {
	if v == nil {
		return nil
	}
	return &assayv1.Verdict{
		State: v.State, Conduct: v.Conduct, By: v.By, Time: v.Time, Note: v.Note,
		Transactions: int64(len(v.Txids)), Teaches: verdicts.Teaches(v.Kind, v.State, v.Conduct),
	}
}
