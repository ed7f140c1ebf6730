package gateway

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/btcsuite/btcd/chaincfg/v2"
	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/labels"
	"github.com/assay-btc/assay/internal/rpc"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/script"
	"github.com/assay-btc/assay/internal/settings"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/detector/screen"
	"github.com/assay-btc/assay/services/detector/trace"
)

const (
	defaultScreenHops = 3
	// screenBatch subjects are followed together, so that they share pages.
	screenBatch = 5000
)

// illicitKey is all that a screen.Illicit depends on, beside the graph.
type illicitKey struct {
	labelsVersion string
	hops          int
	stops         trace.Settings
	dust          int64
}

// CheckScreen reads the settings of a screening, or says what is wrong with them.
func CheckScreen(req *assayv1.ScreenRequest) (*screen.Settings, error) {
	s := screen.Defaults()
	return &s, errors.Join(settings.Apply(&s, req.GetSettings(), "docs/screening.md lists them"), s.Validate())
}

// subject is one text to screen, on its way to an answer.
type subject struct {
	screen.Subject
	screen.Facts
	key     []byte
	deposit *deposit
	answer  *assayv1.Screening
}

func subjectsOf(texts []string, params *chaincfg.Params, set *labels.Set) []subject {
	subjects := make([]subject, len(texts))
	for i, text := range texts {
		s := &subjects[i]
		s.answer = &assayv1.Screening{Subject: text, LabelsVersion: nullIfEmpty(set.Version())}
		s.NoRiskLabels = !set.HasIllicit()
		d, isDeposit, err := parseDeposit(text)
		switch {
		case isDeposit && err == nil:
			s.deposit, s.Own = &d, set.OfTx(d.txid)
		case isDeposit:
			s.Invalid = rpc.Cause(err)
		default:
			if s.key, s.Invalid = script.ParseAddress(text, params); s.Invalid == nil {
				address, _ := script.Address(s.key, params)
				s.answer.Address, s.Own = &address, set.Of(s.key)
			} else if other, err := labels.ParseSubject(text); err == nil {
				s.answer.Address, s.Own = new(other.String()), set.About(other)
			} else {
				s.answer.Address = &text
			}
		}
	}
	return subjects
}

// Screen implements the RPC.
func (s *Server) Screen(ctx context.Context, req *assayv1.ScreenRequest) (*assayv1.ScreenResponse, error) {
	rules, err := CheckScreen(req)
	if err != nil {
		return nil, invalid(err)
	}
	answer, err := read(ctx, s, func(q *query) (*assayv1.ScreenResponse, error) { return q.screen(ctx, req, rules) })
	if !errors.Is(err, errNoGraph) {
		return answer, err
	}
	// A listed address is flagged even so.
	set, err := s.labelsOf(ctx, chaincfg.MainNetParams.Name)
	if err != nil {
		return nil, err
	}
	answer = &assayv1.ScreenResponse{RuleVersion: screen.Version}
	for _, sub := range subjectsOf(req.GetSubjects(), &chaincfg.MainNetParams, set) {
		sub.Covered = "there is no graph yet"
		answer.Results = append(answer.Results, sub.judge(rules))
	}
	return answer, nil
}

func (q *query) screen(ctx context.Context, req *assayv1.ScreenRequest, rules *screen.Settings) (*assayv1.ScreenResponse, error) {
	start := time.Now()
	g, err := q.ground(ctx, rules.Settings)
	if err != nil {
		return nil, err
	}
	s := &screen.Screener{Ground: g, Settings: rules, Hops: int(cmp.Or(req.GetHops(), defaultScreenHops)), Period: trace.Period{Since: req.GetSince(), Until: req.GetUntil()}}
	if series := seriesOf(req.GetPrices()); series != nil {
		s.Price = series.At
	}
	s.Illicit, err = q.tracing.illicit.Get(ctx, illicitKey{g.Labels.Version(), s.Hops, rules.Settings, rules.Dust}, func() (*screen.Illicit, error) {
		return screen.Prepare(ctx, g, rules, s.Hops)
	})
	if errors.Is(err, screen.ErrTooWide) {
		return nil, status.Error(codes.FailedPrecondition, err.Error())
	} else if err != nil {
		return nil, err
	}
	answer := &assayv1.ScreenResponse{RuleVersion: screen.Version, PrepareSeconds: time.Since(start).Seconds()}
	if answer.Basis, err = q.basis(ctx, g.Labels.Version(), rules); err != nil {
		return nil, err
	}
	subjects := subjectsOf(req.GetSubjects(), q.params, g.Labels.Set)
	var group errgroup.Group
	group.SetLimit(min(runtime.GOMAXPROCS(0), 4))
	for some := range slices.Chunk(subjects, screenBatch) {
		group.Go(func() error { return q.screenSome(ctx, s, some) })
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	covered, partial := fmt.Sprintf("the graph has %s blocks %d to %d", q.Network, q.From(), q.Height()), q.Partial()
	tip := answer.Basis.GetTipTime()
	for i := range subjects {
		sub := &subjects[i]
		sub.Covered, sub.Partial, sub.TipTime, sub.answer.Height, sub.answer.TipTime = covered, partial, tip, &answer.Basis.Height, &tip
		// A period that ended before the tip is covered however old that is.
		sub.Stale = time.Now().Unix()-tip > rules.StaleHours*3600 && (s.Period.Until == 0 || s.Period.Until > tip)
		answer.Results = append(answer.Results, sub.judge(rules))
	}
	return answer, nil
}

func (q *query) screenSome(ctx context.Context, s *screen.Screener, subjects []subject) error {
	if err := q.locate(ctx, s.Ground, subjects); err != nil {
		return err
	}
	results, err := s.Screen(ctx, graph.Column(subjects, func(s *subject) screen.Subject { return s.Subject }))
	if err != nil {
		return err
	}
	var all []*screen.Exposure
	for i := range results {
		sub := &subjects[i]
		if sub.Address != 0 || sub.Outputs != nil {
			sub.Result = &results[i]
			sub.Shared = s.Labels.ByEntity[results[i].Entity]
		}
		for e := range results[i].Exposure {
			all = append(all, &results[i].Exposure[e])
		}
	}
	return q.nameExposure(ctx, s.Ground, all)
}

// locate finds the subjects in the graph.
func (q *query) locate(ctx context.Context, g *trace.Ground, subjects []subject) error {
	var addresses, deposits []*subject
	for i := range subjects {
		if s := &subjects[i]; s.key != nil {
			addresses = append(addresses, s)
		} else if s.deposit != nil {
			deposits = append(deposits, s)
		}
	}
	found, err := q.FindAddresses(ctx, graph.Column(addresses, func(s **subject) []byte { return (*s).key }))
	if err != nil {
		return err
	}
	for i, s := range addresses {
		s.Address = found[i]
	}
	outputs, err := q.outputsOf(ctx, graph.Column(deposits, func(s **subject) deposit { return *(*s).deposit }))
	if err != nil {
		return err
	}
	receivers := make([]schema.Pos, len(deposits))
	for i, s := range deposits {
		if s.Outputs = outputs[i]; len(s.Outputs) == 1 {
			receivers[i] = s.Outputs[0].Address
		}
		for _, out := range s.Outputs {
			s.Own = append(slices.Clip(s.Own), g.Labels.ByAddress[out.Address]...)
		}
	}
	keys, err := q.Keys(ctx, receivers)
	for i, key := range keys {
		deposits[i].answer.Address = q.address(key)
	}
	return err
}

// nameExposure fills in each exposure's evidence.
func (q *query) nameExposure(ctx context.Context, g *trace.Ground, all []*screen.Exposure) error {
	txs := make([]schema.Pos, len(all))
	at := graph.Column(all, func(e **screen.Exposure) graph.Range { return graph.Range{From: (*e).At, To: (*e).At} })
	sides := [2][]graph.Range{slices.Clone(at), at}
	for i, e := range all { // an empty range for the side that it is not on
		sides[map[bool]int{true: 0, false: 1}[e.Sending]][i] = graph.Range{From: 1}
	}
	err := cmp.Or(
		graph.Scan(ctx, q.View, schema.Outputs, sides[0], func(i int, out *schema.Output, _ []byte) { txs[i] = out.Tx }),
		graph.Scan(ctx, q.View, schema.Inputs, sides[1], func(i int, in *schema.Input, _ []byte) { txs[i] = in.Tx }))
	if err != nil {
		return err
	}
	others := graph.Column(all, func(e **screen.Exposure) schema.Pos { return (*e).Other })
	txids, badTxs := q.TxIDs(ctx, txs)
	keys, badKeys := q.Keys(ctx, others)
	entities, badEntities := q.Entities(ctx, others)
	if err := cmp.Or(badTxs, badKeys, badEntities); err != nil {
		return err
	}
	for i, e := range all {
		e.Txid, e.Counterparty = txids[i], q.address(keys[i])
		known := g.LabelsOf(e.Other, entities[i])
		if at := slices.IndexFunc(known, func(l labels.Label) bool { return l.Category == e.Category }); at >= 0 {
			e.Label = &known[at]
		}
	}
	return nil
}

func (s *subject) judge(rules *screen.Settings) *assayv1.Screening {
	verdict, a := rules.Judge(&s.Facts), s.answer
	a.Verdict, a.Caveats, a.Reasons, a.Labels = verdict.Verdict, verdict.Caveats, verdict.Reasons, labelMessages(slices.Concat(s.Own, s.Shared))
	if verdict.Risk >= 0 {
		a.Risk = new(int32(verdict.Risk))
	}
	if s.Result == nil {
		return a
	}
	if a.ReceivedSat = &s.Result.Received; s.deposit == nil {
		a.SentSat = &s.Result.Sent
	}
	for i := range s.Result.Exposure {
		e := &s.Result.Exposure[i]
		m := &assayv1.Exposure{
			Category: string(e.Category), Direction: e.Direction(), Hops: int32(e.Hops), ValueSat: e.Value, Share: s.Result.Share(e),
			Risk: int32(rules.Risk(s.Result, e)), Txid: e.Txid, Counterparty: e.Counterparty,
		}
		if e.Fiat != nil {
			m.ValueFiat = new(cents(*e.Fiat))
		}
		if e.Label != nil {
			m.Label = &e.Label.Label
		}
		a.Exposure = append(a.Exposure, m)
	}
	return a
}
