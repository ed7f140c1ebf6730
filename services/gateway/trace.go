package gateway

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/assay-btc/assay/internal/settings"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/detector/taint"
	"github.com/assay-btc/assay/services/detector/trace"
)

const (
	defaultTraceOutputs = 1_000_000
	// maxStartTxs bounds the transactions of the addresses at which a trace starts.
	maxStartTxs = 2_000_000
	// Candidates are listed for this many ends at mixers, the largest.
	maxMixerEnds = 1000
)

// CheckLimits reads the limits of a trace, or says what is wrong with them.
func CheckLimits(l *assayv1.TraceLimits) (o trace.Options, s trace.Settings, err error) {
	o = trace.Options{
		Hops: l.GetHops(), Period: trace.Period{Since: l.GetSince(), Until: l.GetUntil()},
		MinTaint: l.GetMinSat(), MaxOutputs: cmp.Or(l.GetMaxOutputs(), defaultTraceOutputs),
	}
	o.Policy, err = taint.ParsePolicy(l.GetPolicy())
	for _, name := range l.GetThrough() {
		stop, ok := trace.ParseStop(name)
		if o.Through = append(o.Through, stop); !ok {
			err = errors.Join(err, errors.New("a trace can go through service, unnamed-service, coinjoin and mixer"))
		}
	}
	s = trace.Defaults()
	return o, s, errors.Join(err, l.Validate(), settings.Apply(&s, l.GetSettings(), "the basis of `trace --summary --json` lists them"), s.Validate())
}

// Trace implements the RPC.
func (s *Server) Trace(ctx context.Context, req *assayv1.TraceRequest) (*assayv1.TraceResponse, error) {
	options, stops, err := CheckLimits(req.GetLimits())
	if options.Backward = req.GetBackward(); err != nil {
		return nil, invalid(err)
	}
	return read(ctx, s, func(q *query) (*assayv1.TraceResponse, error) {
		g, starts, err := q.setOut(ctx, req, stops, &options)
		if err != nil {
			return nil, err
		}
		result, err := g.Trace(ctx, starts, options)
		if err != nil {
			return nil, err
		}
		answer := new(assayv1.TraceResponse)
		if answer.Summary, err = q.summary(ctx, g, result, options); err != nil {
			return nil, err
		}
		limit := assayv1.MaxTraceEnds
		if req.Ends != nil {
			limit = int(req.GetEnds())
		} else if len(result.Ends) > limit {
			return nil, status.Errorf(codes.FailedPrecondition, "the trace has %d ends, and one answer holds %d; ask for the largest with --ends", len(result.Ends), limit)
		}
		answer.Ends, err = q.nameEnds(ctx, g, largest(result.Ends, limit), req)
		return answer, err
	})
}

func largest(ends []trace.End, limit int) []trace.End {
	if limit == 0 {
		return nil
	}
	slices.SortFunc(ends, func(a, b trace.End) int {
		if a.Taint != b.Taint {
			return cmp.Compare(b.Taint, a.Taint)
		}
		return cmp.Or(cmp.Compare(a.Output, b.Output), cmp.Compare(a.Input, b.Input))
	})
	return ends[:min(len(ends), limit)]
}
