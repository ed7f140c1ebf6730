package gateway

import (
	"context"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/detector/shape"
	"github.com/assay-btc/assay/services/detector/shape/stored"
)

func (f *finder) peelChains(ctx context.Context, from schema.Pos, limit int) ([]lead, schema.Pos, error) {
	shapes := f.shapes()
	page, next, err := pageThrough(f, from, limit, func(segment int) ([]*stored.PeelChain, error) {
		return f.found.chains.Get(ctx, segmentKey{segment, shapes.MaxRounds, f.shape}, func() ([]*stored.PeelChain, error) { return shapes.PeelChains(ctx, &f.Segments[segment]) })
	}, func(c **stored.PeelChain) (schema.Pos, int) { return (*c).Steps[0].Tx, len(listed(f, (*c).Steps)) })
	if err != nil {
		return nil, 0, err
	}
	leads, err := f.peelFindings(ctx, page)
	return leads, next, err
}

func (f *finder) peelChainsOf(ctx context.Context, tx *foundTx) ([]lead, error) {
	c, err := f.shapes().PeelChainOf(ctx, &tx.Transaction)
	if c == nil || err != nil {
		return nil, err
	}
	f.reads += 4 * len(c.Steps)
	return f.peelFindings(ctx, []*stored.PeelChain{c})
}

func (f *finder) peelFindings(ctx context.Context, chains []*stored.PeelChain) ([]lead, error) {
	var steps []schema.Pos
	for _, c := range chains {
		steps = append(steps, graph.Column(listed(f, c.Steps), func(s *stored.Step) schema.Pos { return s.Tx })...)
	}
	txids, err := f.TxIDs(ctx, steps)
	if err != nil {
		return nil, err
	}
	used, err := settingsOf(shape.PeelStep, f.shape)
	leads := make([]lead, len(chains))
	for i, c := range chains {
		steps := listed(f, c.Steps)
		e := &assayv1.PeelChainEvidence{
			Length: int64(len(c.Steps)), LastHeight: c.Remainder.Pos.Height(), PeeledSat: c.Peeled,
			RemainderSat: c.Remainder.Value, RemainderSpent: c.Remainder.SpentBy != 0, Unfinished: c.Unfinished,
			RemainderVouts: graph.Column(steps, func(s *stored.Step) uint32 { return s.Vout }),
		}
		leads[i] = lead{steps[0].Tx, &assayv1.Finding{
			Id: txids[0], Kind: "peel-chain", Rule: shape.PeelStep.String(), Confidence: int32(f.shape.PeelConfidence), Height: steps[0].Tx.Height(), Txids: txids[:len(steps)],
			Evidence: &assayv1.Evidence{RuleVersion: shape.Version, Settings: used, Detail: &assayv1.Evidence_PeelChain{PeelChain: e}},
		}}
		txids = txids[len(steps):]
	}
	return leads, err
}
