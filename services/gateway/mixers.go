package gateway

import (
	"cmp"
	"context"
	"slices"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/script"
	"github.com/assay-btc/assay/internal/settings"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/detector/mixer"
)

// maxMixerPage keeps a page small, since each finding lists hundreds of addresses.
const maxMixerPage = 200

func (q *query) mixers(ctx context.Context, from schema.Pos, limit int) (findings []*assayv1.Finding, next schema.Pos, err error) {
	services, err := q.services(ctx)
	if err != nil {
		return nil, 0, err
	}
	all := services.Chains
	start, _ := slices.BinarySearch(all, schema.Chain(from))
	ids := all[start:]
	if limit, next = min(limit, maxMixerPage), schema.End; len(ids) > limit {
		ids, next = ids[:limit], schema.Pos(ids[limit])
	}
	chains, err := q.settings.Mixer.Chains(ctx, q.View, ids)
	if err != nil {
		return nil, 0, err
	}
	var founders []schema.Pos
	for i := range chains {
		c := &chains[i]
		if repeats, err := mixer.Repeats(ctx, q.View, c); err != nil {
			return nil, 0, err
		} else if repeats {
			continue
		}
		finding, err := q.mixerFinding(ctx, c)
		if err != nil {
			return nil, 0, err
		}
		finding.Id = chainID(finding.Txids[0], c.ID, all)
		findings, founders = append(findings, finding), append(founders, mixer.FirstOf(services.Of(c.ID)[0]))
	}
	txids, err := q.TxIDs(ctx, founders)
	for i, txid := range txids {
		findings[i].GetEvidence().GetMixer().ServiceId = serviceID(txid)
	}
	return findings, next, err
}

// chainID is a mixer finding's id. Both rules may start a chain at one transaction.
func chainID(txid string, c schema.Chain, all []schema.Chain) string {
	if _, taken := slices.BinarySearch(all, mixer.ChainOf(mixer.FirstOf(c), mixer.P2SH)); taken && mixer.RuleOf(c) != mixer.P2SH {
		return txid + "-" + mixer.RuleOf(c).String()
	}
	return txid
}

func (q *query) mixerFinding(ctx context.Context, c *mixer.Chain) (*assayv1.Finding, error) {
	roles, err := mixer.RolesOf(ctx, q.View, c)
	if err != nil {
		return nil, err
	}
	rule := mixer.RuleOf(c.ID)
	e := &assayv1.MixerEvidence{
		Length: int64(len(c.Steps)), LastHeight: c.Steps[len(c.Steps)-1].Tx.Height(), PaidSat: roles.Paid, ShareFlagged: share(new(q.Counts()), rule),
	}
	e.MedianGapMinutes, _ = c.MedianGap()
	f := &assayv1.Finding{
		Kind: "mixer", Rule: rule.String(), Confidence: int32(q.settings.Mixer.Confidence(rule)), Height: mixer.FirstOf(c.ID).Height(),
		Evidence: &assayv1.Evidence{RuleVersion: mixer.Version, Detail: &assayv1.Evidence_Mixer{Mixer: e}},
	}
	var errs [8]error
	f.Txids, errs[0] = q.TxIDs(ctx, c.Txs(true))
	e.Anomalies, errs[1] = q.TxIDs(ctx, c.Txs(false))
	e.Deposits, errs[2] = q.TxIDs(ctx, roles.Deposits)
	e.Service, errs[3] = q.names(ctx, roles.Service)
	e.Recipients, errs[4] = q.names(ctx, roles.Recipients)
	e.Depositors, errs[5] = q.names(ctx, roles.Depositors)
	e.Sweeper, errs[6] = q.sweeper(ctx, c.Sweeper)
	f.Evidence.Settings, errs[7] = settings.Struct(q.settings.Mixer)
	return f, cmp.Or(errs[:]...)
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

// chainFeatures describes the chains in which one transaction is a candidate.
func (q *query) chainFeatures(ctx context.Context, one []schema.Transaction) (features []*assayv1.ChainFeatures, err error) {
	places, chains, err := q.settings.Mixer.Places(ctx, q.View, one)
	if err != nil {
		return nil, err
	}
	firsts, err := q.TxIDs(ctx, graph.Column(places, func(p *mixer.Place) schema.Pos { return mixer.FirstOf(chains[p.Chain].ID) }))
	for i := 0; i < len(places) && err == nil; i++ {
		c := &chains[places[i].Chain]
		backward, forward := c.Around(places[i].Step)
		f := &assayv1.ChainFeatures{
			Rule: mixer.RuleOf(c.ID).String(), Chain: firsts[i], Mixer: c.Mixer, Length: int64(len(c.Steps)), Backward: side(backward), Forward: side(forward),
		}
		if gap, ok := c.MedianGap(); ok {
			f.MedianGapMinutes = &gap
		}
		f.Sweeper, err = q.sweeper(ctx, c.Sweeper)
		features = append(features, f)
	}
	return features, err
}

func side(s mixer.Side) *assayv1.ChainSide {
	return &assayv1.ChainSide{Length: s.Length, Anomalies: s.Anomalies, Patterns: s.Patterns}
}
