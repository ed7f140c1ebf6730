package gateway

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/assay-btc/assay/internal/words"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/detector/trace"
)

func (q *query) summary(ctx context.Context, g *trace.Ground, r *trace.Result, o trace.Options) (s *assayv1.TraceSummary, err error) {
	s = &assayv1.TraceSummary{
		Policy: o.Policy.String(), Direction: map[bool]string{false: "forward", true: "backward"}[o.Backward],
		StartSat: r.Start, FeesSat: r.Fees, OutputsFollowed: r.Outputs, Transactions: r.Txs,
	}
	totals := map[trace.Reason]*assayv1.ReasonTotal{}
	for i := range r.Ends {
		e := &r.Ends[i]
		total := totals[e.Reason]
		if total == nil {
			total = &assayv1.ReasonTotal{Reason: e.Reason.String()}
			totals[e.Reason] = total
		}
		total.Outputs, total.TaintSat = total.Outputs+1, total.TaintSat+e.Taint
	}
	for _, reason := range slices.Sorted(maps.Keys(totals)) {
		if s.Reasons, s.EndSat = append(s.Reasons, totals[reason]), s.EndSat+totals[reason].TaintSat; reason.Open() {
			s.CutShort, s.OpenSat = true, s.OpenSat+totals[reason].TaintSat
		}
	}
	if r.Estimated > 0 {
		s.Notes = append(s.Notes, fmt.Sprintf("The lowest possible fee is taken for %s with inputs of unknown value.", words.Counted(r.Estimated, "transaction")))
	}
	if q.From() > 1 {
		s.Notes = append(s.Notes, fmt.Sprintf("The graph starts at block %d, so what an address received before then may be missing.", q.From()))
	}
	if gaps := q.missingBlocks(); gaps > 0 {
		s.Notes = append(s.Notes, fmt.Sprintf("The graph lacks %s between its first and its last, which may spend what shows as unspent.", words.Counted(gaps, "block")))
	}
	s.Basis, err = q.basis(ctx, g.Labels.Version(), g.Settings)
	return s, err
}
