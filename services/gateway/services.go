package gateway

import (
	"cmp"
	"context"
	"slices"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/settings"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/detector/mixer"
)

func (q *query) services(ctx context.Context) (*mixer.Services, error) {
	return q.found.services.Get(ctx, struct{}{}, func() (*mixer.Services, error) { return q.settings.Mixer.Services(ctx, q.View) })
}

// serviceID names a service by the txid that starts its oldest chain.
func serviceID(txid string) string { return txid + "-service" }

func (q *query) mixerServices(ctx context.Context, from schema.Pos, limit int) (findings []*assayv1.Finding, next schema.Pos, err error) {
	services, err := q.services(ctx)
	if err != nil {
		return nil, 0, err
	}
	start, _ := slices.BinarySearchFunc(services.All, schema.Chain(from), func(chains []schema.Chain, c schema.Chain) int { return cmp.Compare(chains[0], c) })
	read := 0
	for _, chains := range services.All[start:] {
		if len(findings) == limit || read >= maxMixerPage {
			return findings, schema.Pos(chains[0]), nil
		}
		finding, err := q.serviceFinding(ctx, chains, services.Chains)
		if err != nil {
			return nil, 0, err
		}
		findings, read = append(findings, finding), read+len(chains)
	}
	return findings, schema.End, nil
}

func (q *query) serviceFinding(ctx context.Context, chains, all []schema.Chain) (*assayv1.Finding, error) {
	p, err := q.settings.Mixer.ProfileOf(ctx, q.View, chains)
	if err != nil {
		return nil, err
	}
	e := criteria(p, q.Partial())
	f := &assayv1.Finding{
		Kind: "mixer-service", Rule: "shared-sweeper", Height: mixer.FirstOf(chains[0]).Height(),
		Evidence: &assayv1.Evidence{RuleVersion: mixer.Version, Detail: &assayv1.Evidence_MixerService{MixerService: e}},
	}
	founder, err := q.TxIDs(ctx, []schema.Pos{mixer.FirstOf(chains[0])})
	var errs [3]error
	f.Txids, errs[0] = q.TxIDs(ctx, graph.Column(p.Chains, func(c *schema.Chain) schema.Pos { return mixer.FirstOf(*c) }))
	e.Sweepers, errs[1] = q.TxIDs(ctx, p.Sweepers)
	f.Evidence.Settings, errs[2] = settings.Struct(q.settings.Mixer)
	for i, c := range p.Chains {
		e.Chains = append(e.Chains, chainID(f.Txids[i], c, all))
		f.Confidence = max(f.Confidence, int32(q.settings.Mixer.Confidence(mixer.RuleOf(c))))
	}
	f.Id, f.Txids = serviceID(founder[0]), slices.Compact(f.Txids)
	return f, cmp.Or(err, cmp.Or(errs[:]...))
}

func criteria(p *mixer.Profile, partial bool) *assayv1.ServiceEvidence {
	ofPayouts := func(n int64) float64 { return float64(n) / float64(p.Payouts) }
	e := &assayv1.ServiceEvidence{
		LastHeight:       p.LastHeight,
		Peeling:          &assayv1.ServiceEvidence_Peeling{Chains: int64(len(p.Chains)), Payouts: p.Payouts, Anomalies: p.Anomalies, LongestChain: p.Longest},
		AddressFreshness: &assayv1.ServiceEvidence_Freshness{ServiceShare: ofPayouts(p.FreshService), RecipientShare: ofPayouts(p.FreshRecipients), PartialHistory: partial},
		Liquidity:        &assayv1.ServiceEvidence_Liquidity{PeakSat: p.Peak, PaidSat: p.Paid},
	}
	if len(p.Gaps) > 0 {
		e.Delays = &assayv1.ServiceEvidence_Delays{
			MinMinutes: p.Gap(0), LowerQuartileMinutes: p.Gap(0.25), MedianMinutes: p.Gap(0.5), UpperQuartileMinutes: p.Gap(0.75), MaxMinutes: p.Gap(1),
		}
	}
	if len(p.Sweepers) > 0 {
		e.Aggregation = &assayv1.ServiceEvidence_Aggregation{Sweepers: int64(len(p.Sweepers)), Inputs: p.SweptInputs, SweptSat: p.Swept}
	}
	if p.Splits > 0 {
		e.Splitting = &assayv1.ServiceEvidence_Splitting{Transactions: p.Splits, MostOutputs: p.MostOutputs}
	}
	if p.Equal > 0 {
		e.EqualAmounts = &assayv1.ServiceEvidence_EqualAmounts{Share: ofPayouts(p.Equal), CommonestSat: p.Commonest, CommonestPayouts: p.CommonestCount}
	}
	if p.Deposits > 0 {
		e.AnonymitySet = &assayv1.ServiceEvidence_AnonymitySet{Deposits: p.Deposits, Depositors: p.Depositors, Recipients: p.Recipients}
	}
	return e
}
