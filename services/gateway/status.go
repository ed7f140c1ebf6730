package gateway

import (
	"context"
	"errors"

	"github.com/assay-btc/assay/internal/catalog"
	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/settings"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/detector/mixer"
)

// GetStatus implements the RPC.
func (s *Server) GetStatus(ctx context.Context, _ *assayv1.GetStatusRequest) (*assayv1.Status, error) {
	job, err := s.writer(ctx)
	if err != nil {
		return nil, err
	}
	answer, err := read(ctx, s, func(q *query) (*assayv1.Status, error) { return q.status(ctx) })
	if errors.Is(err, errNoGraph) && catalog.Unfinished(job) {
		answer, err = new(assayv1.Status), nil
	}
	if err != nil {
		return nil, err
	}
	answer.Job = job
	return answer, nil
}

func (q *query) status(ctx context.Context) (*assayv1.Status, error) {
	tip, err := graph.Get(ctx, q.View, schema.Blocks, []schema.Pos{schema.BlockStart(q.Height())})
	if err != nil {
		return nil, err
	}
	c := q.Counts()
	answer := &assayv1.Status{
		Network: &q.Network, From: new(q.From()), Height: new(q.Height()), Tip: new(tip[0].Hash.String()), TipTime: &tip[0].Time,
		Digest: new(c.Digest.String()), Blocks: c.Blocks, MissingBlocks: q.missingBlocks(),
		Transactions: c.Txs, Inputs: c.Inputs, Outputs: c.Outputs, Addresses: c.Addresses,
		UnresolvedInputs: c.Unresolved, EarlierInputs: c.Earlier, FeesSat: c.Fees, UnknownFees: c.UnknownFees,
		Entities: c.Addresses - c.Merged, Coinjoins: c.CoinJoins,
		Source: q.Source.Path, Shards: int32(q.Shards), Layers: int32(len(q.Layers)),
	}
	for rule := range mixer.Rules {
		answer.MixerPayouts = append(answer.MixerPayouts, &assayv1.Flagged{Rule: rule.String(), Transactions: c.Payouts[rule], Share: share(&c, rule)})
	}
	answer.Settings, err = settings.Struct(q.settings)
	return answer, err
}

func share(c *schema.Counts, rule mixer.Rule) float64 {
	return float64(c.Payouts[rule]) / float64(c.Txs)
}
