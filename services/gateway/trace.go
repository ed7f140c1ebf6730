package gateway

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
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
		g, err := q.ground(ctx, stops)
		if err != nil {
			return nil, err
		}
		starts, err := q.starts(ctx, g, req.GetStart(), options.Period)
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

func (q *query) starts(ctx context.Context, g *trace.Ground, text string, period trace.Period) ([]trace.Coin, error) {
	d, isDeposit, err := parseDeposit(text)
	if err != nil {
		return nil, err
	}
	if !isDeposit {
		address, err := q.seenAddress(ctx, text)
		if err != nil {
			return nil, err
		}
		return received(ctx, g, []schema.Pos{address}, period)
	}
	outputs, err := q.outputsOf(ctx, []deposit{d})
	if err != nil {
		return nil, err
	}
	if outputs[0] == nil {
		return nil, q.notFound(strings.TrimSpace(text))
	}
	return graph.Column(outputs[0], trace.OutputCoin), nil
}

func (q *query) seenAddress(ctx context.Context, text string) (schema.Pos, error) {
	name, address, err := q.findAddress(ctx, text)
	if err == nil && address == 0 {
		err = q.notFound(name)
	}
	return address, err
}

// received gives the coins that some addresses received, or spent, within a period.
func received(ctx context.Context, g *trace.Ground, addresses []schema.Pos, period trace.Period) ([]trace.Coin, error) {
	lists, err := g.TxsOf(ctx, addresses, period)
	if err != nil {
		return nil, err
	}
	txs := slices.Concat(lists...)
	if len(txs) > maxStartTxs {
		return nil, status.Errorf(codes.FailedPrecondition, "a trace can start from %d transactions, and these are %d; narrow them with --since and --until", maxStartTxs, len(txs))
	}
	return g.Received(ctx, addresses, txs)
}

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
		s.Notes = append(s.Notes, fmt.Sprintf("%d transactions have inputs of unknown value, so their fees are taken for the lowest possible.", r.Estimated))
	}
	if gaps := q.Height() - q.From() + 1 - q.Counts().Blocks; gaps > 0 {
		s.Notes = append(s.Notes, fmt.Sprintf("The graph lacks %d blocks between its first and its last, which may spend what shows as unspent.", gaps))
	}
	s.Basis, err = q.basis(ctx, g.Labels.Version(), g.Settings)
	return s, err
}

func (q *query) nameEnds(ctx context.Context, g *trace.Ground, ends []trace.End, req *assayv1.TraceRequest) ([]*assayv1.TraceEnd, error) {
	names, err := q.nameCoins(ctx, graph.Column(ends, func(e *trace.End) trace.Coin { return e.Coin }))
	if err != nil {
		return nil, err
	}
	entities := make([]schema.Pos, len(ends))
	if len(g.Labels.ByEntity) > 0 {
		if entities, err = q.Entities(ctx, graph.Column(ends, func(e *trace.End) schema.Pos { return e.Address })); err != nil {
			return nil, err
		}
	}
	answers, series, clock, mixers := make([]*assayv1.TraceEnd, len(ends)), seriesOf(req.GetPrices()), trace.Clock{View: q.View}, 0
	var stopped []*assayv1.TraceEnd
	var stops []schema.Pos
	for i := 0; i < len(ends) && err == nil; i++ {
		e := &ends[i]
		a := &assayv1.TraceEnd{
			Txid: names[i].txid, Vout: names[i].vout, Address: names[i].address, TaintSat: e.Taint, Reason: e.Reason.String(), Hops: e.Hops,
			Labels: labelMessages(g.LabelsOf(e.Address, entities[i])),
		}
		if answers[i] = a; e.Value > 0 {
			a.ValueSat = &e.Value
		}
		if e.Next != 0 && e.Reason != trace.Coinbase {
			stopped, stops = append(stopped, a), append(stops, e.Next)
		}
		if e.Output != 0 {
			a.Height = new(e.Output.Height())
		}
		if e.Output != 0 && series != nil {
			var time int64
			time, err = clock.Time(ctx, e.Output)
			if price, ok := series.At(time); ok {
				a.TaintFiat = new(cents(price * float64(e.Taint) / 1e8))
			}
		}
		if e.Reason == trace.Mixer && mixers < maxMixerEnds && err == nil {
			mixers++
			a.Candidates, err = q.candidates(ctx, g, e, req.GetBackward())
		}
	}
	if err != nil {
		return nil, err
	}
	txids, err := q.TxIDs(ctx, stops)
	for i := range txids {
		stopped[i].StoppedAt = &txids[i]
	}
	return answers, err
}

func cents(amount float64) float64 { return math.Round(100*amount) / 100 }

func (q *query) candidates(ctx context.Context, g *trace.Ground, end *trace.End, backward bool) (candidates []*assayv1.Candidate, err error) {
	coins, err := g.Candidates(ctx, end, backward)
	if err != nil {
		return nil, err
	}
	names, err := q.nameCoins(ctx, coins)
	for i, n := range names {
		candidates = append(candidates, &assayv1.Candidate{Txid: n.txid, Vout: n.vout, Address: n.address, ValueSat: coins[i].Value})
	}
	return candidates, err
}
