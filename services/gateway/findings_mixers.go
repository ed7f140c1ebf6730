package gateway

import (
	"cmp"
	"context"
	"slices"

	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/script"
	"github.com/assay-btc/assay/internal/settings"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/detector/mixer"
)

// maxMixerPage keeps a page small, since each finding lists hundreds of addresses.
const maxMixerPage = 200

func (q *query) mixerChains(ctx context.Context) ([]schema.Chain, error) {
	return q.found.mixers.Get(ctx, struct{}{}, func() ([]schema.Chain, error) { return mixer.Mixers(ctx, q.View) })
}

func (f *finder) mixers(ctx context.Context, from schema.Pos, limit int) (leads []lead, next schema.Pos, err error) {
	all, err := f.mixerChains(ctx)
	if err != nil {
		return nil, 0, err
	}
	start, _ := slices.BinarySearch(all, schema.Chain(from))
	ids := slices.DeleteFunc(slices.Clone(all[start:]), func(c schema.Chain) bool {
		return !f.wants(mixer.RuleOf(c).String(), int32(f.settings.Mixer.Confidence(mixer.RuleOf(c))), mixer.FirstOf(c).Height())
	})
	if limit, next = min(limit, maxMixerPage), schema.End; len(ids) > limit {
		ids, next = ids[:limit], schema.Pos(ids[limit])
	}
	chains, err := f.settings.Mixer.Chains(ctx, f.View, ids)
	if err != nil {
		return nil, 0, err
	}
	for i := range chains {
		if i > 0 && f.req.GetBrief() && f.tired() {
			return leads, schema.Pos(ids[i]), nil
		}
		if leads, err = f.appendMixer(ctx, leads, &chains[i], all); err != nil {
			return nil, 0, err
		}
	}
	return leads, next, nil
}

func (f *finder) mixersOf(ctx context.Context, tx *foundTx) (leads []lead, err error) {
	all, err := f.mixerChains(ctx)
	if err != nil {
		return nil, err
	}
	chains, err := f.settings.Mixer.Involving(ctx, f.View, &tx.Transaction, all)
	for i := 0; i < len(chains) && err == nil; i++ {
		leads, err = f.appendMixer(ctx, leads, &chains[i], all)
	}
	return leads, err
}

// appendMixer adds a chain's finding, unless it only repeats another's.
func (f *finder) appendMixer(ctx context.Context, leads []lead, c *mixer.Chain, all []schema.Chain) ([]lead, error) {
	f.reads += 10 + len(c.Steps)
	if repeats, err := mixer.Repeats(ctx, f.View, c); err != nil || repeats {
		return leads, err
	}
	finding, err := f.mixerFinding(ctx, c)
	if err != nil {
		return nil, err
	}
	if finding.Id = chainID(finding.Txids[0], c.ID, all); !f.withoutService {
		services, err := f.services(ctx)
		if err != nil {
			return nil, err
		}
		if finding.GetEvidence().GetMixer().ServiceId, err = f.serviceID(ctx, services.Of(c.ID)); err != nil {
			return nil, err
		}
	}
	return append(leads, lead{schema.Pos(c.ID), finding}), nil
}

// chainID is a mixer finding's id. Both rules may start a chain at one transaction.
func chainID(txid string, c schema.Chain, all []schema.Chain) string {
	if _, taken := slices.BinarySearch(all, mixer.ChainOf(mixer.FirstOf(c), mixer.P2SH)); taken && mixer.RuleOf(c) != mixer.P2SH {
		return txid + "-" + mixer.RuleOf(c).String()
	}
	return txid
}

func (f *finder) mixerFinding(ctx context.Context, c *mixer.Chain) (*assayv1.Finding, error) {
	read := *c
	if f.req.GetBrief() {
		read.Sweeper = nil // behind which are the deposits
	}
	roles, err := mixer.RolesOf(ctx, f.View, &read)
	if err != nil {
		return nil, err
	}
	rule := mixer.RuleOf(c.ID)
	e := &assayv1.MixerEvidence{
		Length: int64(len(c.Steps)), LastHeight: c.Steps[len(c.Steps)-1].Tx.Height(), PaidSat: roles.Paid, ShareFlagged: share(new(f.Counts()), rule),
	}
	e.MedianGapMinutes, _ = c.MedianGap()
	finding := &assayv1.Finding{
		Kind: "mixer", Rule: rule.String(), Confidence: int32(f.settings.Mixer.Confidence(rule)), Height: mixer.FirstOf(c.ID).Height(),
		Evidence: &assayv1.Evidence{RuleVersion: mixer.Version, Detail: &assayv1.Evidence_Mixer{Mixer: e}},
	}
	var errs [8]error
	finding.Txids, errs[0] = f.TxIDs(ctx, listed(f, c.Txs(true)))
	e.Sweeper, errs[1] = f.sweeper(ctx, c.Sweeper)
	finding.Evidence.Settings, errs[2] = settings.Struct(f.settings.Mixer)
	if !f.req.GetBrief() {
		e.Anomalies, errs[3] = f.TxIDs(ctx, c.Txs(false))
		e.Deposits, errs[4] = f.TxIDs(ctx, roles.Deposits)
		e.Service, errs[5] = f.names(ctx, roles.Service)
		e.Recipients, errs[6] = f.names(ctx, roles.Recipients)
		e.Depositors, errs[7] = f.names(ctx, roles.Depositors)
	}
	return finding, cmp.Or(errs[:]...)
}

func (q *query) sweeper(ctx context.Context, tx *schema.Transaction) (*assayv1.Sweeper, error) {
	if tx == nil {
		return nil, nil
	}
	txids, err := q.TxIDs(ctx, []schema.Pos{tx.Pos})
	s := &assayv1.Sweeper{Txid: txids[0], Inputs: int64(len(tx.In))}
	for i := range tx.Out {
		if tx.Out[i].Type() == script.P2SH {
			s.P2ShOutputs++
		} else {
			s.OtherOutputs++
		}
	}
	return s, err
}
