package gateway

import (
	"context"
	"slices"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/settings"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/detector/coinjoin"
)

func (f *finder) coinJoins(ctx context.Context, from schema.Pos, limit int) (leads []lead, next schema.Pos, err error) {
	joins, err := graph.First(ctx, f.View, schema.CoinJoins, from, limit+1)
	if next = schema.End; err != nil {
		return nil, 0, err
	} else if len(joins) > limit {
		joins, next = joins[:limit], joins[limit].Tx
	}
	f.reads += len(joins) / 4
	leads, err = f.coinJoinFindings(ctx, slices.DeleteFunc(joins, func(j schema.CoinJoin) bool {
		return !f.wants(coinjoin.Family(j.Family).String(), int32(j.Confidence), j.Tx.Height())
	}))
	return leads, next, err
}

func (f *finder) coinJoinsOf(ctx context.Context, tx *foundTx) ([]lead, error) {
	var joins []schema.CoinJoin
	err := graph.Scan(ctx, f.View, schema.CoinJoins, graph.Points([]schema.Pos{tx.Pos}), func(_ int, j *schema.CoinJoin, _ []byte) { joins = append(joins, *j) })
	if err != nil || joins == nil {
		return nil, err
	}
	return f.coinJoinFindings(ctx, joins)
}

func (q *query) coinJoinFindings(ctx context.Context, joins []schema.CoinJoin) (leads []lead, err error) {
	positions := graph.Column(joins, func(j *schema.CoinJoin) schema.Pos { return j.Tx })
	txs, err := graph.Get(ctx, q.View, schema.Txs, positions)
	if err != nil {
		return nil, err
	}
	txids, err := q.TxIDs(ctx, positions)
	if err != nil {
		return nil, err
	}
	all, err := settings.Struct(q.settings.CoinJoin)
	for i, j := range joins {
		family := coinjoin.Family(j.Family).String()
		leads = append(leads, lead{j.Tx, &assayv1.Finding{
			Id: txids[i], Kind: "coinjoin", Rule: family, Confidence: int32(j.Confidence), Height: j.Tx.Height(), Txids: txids[i : i+1],
			Evidence: &assayv1.Evidence{
				RuleVersion: coinjoin.Version, Settings: all.GetFields()[family].GetStructValue(),
				Detail: &assayv1.Evidence_Coinjoin{Coinjoin: &assayv1.CoinJoinEvidence{
					DenominationSat: j.Denomination, EqualOutputs: int64(j.EqualOutputs), Inputs: int64(txs[i].Inputs), Outputs: int64(txs[i].Outputs),
				}},
			},
		}})
	}
	return leads, err
}
