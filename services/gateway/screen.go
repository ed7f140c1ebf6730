package gateway

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"
	"time"

	"github.com/btcsuite/btcd/chaincfg/v2"
	"golang.org/x/sync/errgroup"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/settings"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/detector/screen"
	"github.com/assay-btc/assay/services/detector/trace"
)

// CheckScreen reads the settings of a screening, or says what is wrong with them.
func CheckScreen(req *assayv1.ScreenRequest) (*screen.Settings, error) {
	s := screen.Defaults()
	return &s, errors.Join(settings.Apply(&s, req.GetSettings(), "docs/investigating/screening.md lists them"), s.Validate())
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
	s := &screen.Screener{Ground: g, Settings: rules, Hops: int(cmp.Or(req.GetHops(), screen.DefaultHops)), Period: trace.Period{Since: req.GetSince(), Until: req.GetUntil()}}
	if series := seriesOf(req.GetPrices()); series != nil {
		s.Price = series.At
	}
	subjects := subjectsOf(req.GetSubjects(), q.params, g.Labels.Set)
	err = eachBatch(subjects, func(some []subject) error { return q.locate(ctx, g, some) })
	if err == nil {
		s.Illicit, err = q.illicitFor(ctx, s, located(subjects), req.GetAtOnce())
	}
	if errors.Is(err, screen.ErrTooFar) {
		return &assayv1.ScreenResponse{RuleVersion: screen.Version, Declined: true}, nil
	} else if err != nil {
		return nil, err
	}
	answer := &assayv1.ScreenResponse{RuleVersion: screen.Version, PrepareSeconds: time.Since(start).Seconds()}
	if answer.Basis, err = q.basis(ctx, g.Labels.Version(), rules); err != nil {
		return nil, err
	}
	if err := eachBatch(subjects, func(some []subject) error { return q.screenSome(ctx, s, some) }); err != nil {
		return nil, err
	}
	covered, partial := "the graph has "+q.covered(), q.Partial()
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

func eachBatch(subjects []subject, do func([]subject) error) error {
	var group errgroup.Group
	group.SetLimit(min(runtime.GOMAXPROCS(0), 4))
	for some := range slices.Chunk(subjects, screen.Batch) {
		group.Go(func() error { return do(some) })
	}
	return group.Wait()
}

func located(subjects []subject) []screen.Subject {
	return graph.Column(subjects, func(s *subject) screen.Subject { return s.Subject })
}

func (q *query) screenSome(ctx context.Context, s *screen.Screener, subjects []subject) error {
	results, err := s.Screen(ctx, located(subjects))
	if err != nil {
		return err
	}
	var all []*screen.Exposure
	for i := range results {
		sub := &subjects[i]
		if sub.Address != 0 || sub.Outputs != nil {
			sub.Result = &results[i]
		}
		if sub.Address != 0 {
			sub.Shared = s.Labels.ByEntity[results[i].Entity]
		}
		for l := range results[i].Links {
			all = append(all, &results[i].Links[l].Evidence)
		}
		for e := range results[i].Exposure {
			all = append(all, &results[i].Exposure[e])
		}
	}
	return q.nameExposure(ctx, s.Ground, all)
}
