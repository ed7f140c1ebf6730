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
func (q *query) serviceID(ctx context.Context, chains []schema.Chain) (string, error) {
	txids, err := q.TxIDs(ctx, []schema.Pos{mixer.FirstOf(chains[0])})
	if err != nil {
		return "", err
	}
	return txids[0] + "-service", nil
}

func (f *finder) mixerServices(ctx context.Context, from schema.Pos, limit int) (leads []lead, next schema.Pos, err error) {
	services, err := f.services(ctx)
	if err != nil {
		return nil, 0, err
	}
	start, _ := slices.BinarySearchFunc(services.All, schema.Chain(from), func(chains []schema.Chain, c schema.Chain) int { return cmp.Compare(chains[0], c) })
	read := 0
	for _, chains := range services.All[start:] {
		if len(leads) == limit || read >= maxMixerPage || read > 0 && f.req.GetBrief() && f.tired() {
			return leads, schema.Pos(chains[0]), nil
		}
		l, err := f.serviceFinding(ctx, chains, services.Chains)
		if err != nil {
			return nil, 0, err
		}
		leads, read = append(leads, l), read+len(chains)
	}
	return leads, schema.End, nil
}

func (f *finder) mixerServicesOf(ctx context.Context, tx *foundTx) (leads []lead, err error) {
	services, err := f.services(ctx)
	if err != nil {
		return nil, err
	}
	chains, err := f.settings.Mixer.Involving(ctx, f.View, &tx.Transaction, services.Chains)
	for i := 0; i < len(chains) && err == nil; i++ {
		service := services.Of(chains[i].ID)
		if !slices.ContainsFunc(leads, func(l lead) bool { return l.at == schema.Pos(service[0]) }) {
			var l lead
			l, err = f.serviceFinding(ctx, service, services.Chains)
			leads = append(leads, l)
		}
	}
	return leads, err
}

// servicePayouts gives those of all a service's chains: the first of each, and then the rest.
func (f *finder) servicePayouts(ctx context.Context, service *assayv1.Finding) ([]string, error) {
	founder, err := f.findTx(ctx, service.GetId()[:txidDigits])
	if err != nil {
		return nil, err
	}
	services, err := f.services(ctx)
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(services.All, func(chains []schema.Chain) bool { return mixer.FirstOf(chains[0]) == founder })
	chains, err := f.settings.Mixer.Chains(ctx, f.View, services.All[at])
	if err != nil {
		return nil, err
	}
	var firsts, rest []schema.Pos
	for i := range chains {
		payouts := chains[i].Txs(true)
		firsts, rest = append(firsts, payouts[0]), append(rest, payouts[1:]...)
	}
	seen := map[schema.Pos]bool{}
	return f.TxIDs(ctx, slices.DeleteFunc(slices.Concat(firsts, rest), func(tx schema.Pos) (again bool) {
		again, seen[tx] = seen[tx], true
		return again
	}))
}

func (f *finder) serviceFinding(ctx context.Context, chains, all []schema.Chain) (lead, error) {
	profile := f.settings.Mixer.ProfileOf
	if f.req.GetBrief() {
		profile = f.settings.Mixer.Outline
	}
	p, err := profile(ctx, f.View, chains)
	if err != nil {
		return lead{}, err
	}
	f.reads += 10*len(chains) + int(p.Payouts)/2
	e := criteria(p, f.Partial())
	finding := &assayv1.Finding{
		Kind: "mixer-service", Rule: "shared-sweeper", Height: mixer.FirstOf(chains[0]).Height(),
		Evidence: &assayv1.Evidence{RuleVersion: mixer.Version, Detail: &assayv1.Evidence_MixerService{MixerService: e}},
	}
	var errs [4]error
	finding.Id, errs[0] = f.serviceID(ctx, chains)
	finding.Txids, errs[1] = f.TxIDs(ctx, graph.Column(listed(f, p.Chains), func(c *schema.Chain) schema.Pos { return mixer.FirstOf(*c) }))
	e.Sweepers, errs[2] = f.TxIDs(ctx, p.Sweepers)
	finding.Evidence.Settings, errs[3] = settings.Struct(f.settings.Mixer)
	if err := cmp.Or(errs[:]...); err != nil {
		return lead{}, err
	}
	for i, c := range p.Chains {
		if finding.Confidence = max(finding.Confidence, int32(f.settings.Mixer.Confidence(mixer.RuleOf(c)))); f.req.GetBrief() {
			e.AddressFreshness, e.Liquidity = nil, nil
		} else {
			e.Chains = append(e.Chains, chainID(finding.Txids[i], c, all))
		}
	}
	finding.Txids = slices.Compact(finding.Txids)
	return lead{schema.Pos(chains[0]), finding}, nil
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
