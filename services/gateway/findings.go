package gateway

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/settings"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/detector/coinjoin"
	"github.com/assay-btc/assay/services/detector/shape"
)

const defaultFindings = 100

// lister gives up to limit findings of one kind from a position on, and the
// position at which to go on, or schema.End.
type lister func(q *query, ctx context.Context, from schema.Pos, limit int) ([]*assayv1.Finding, schema.Pos, error)

func listerOf(kind, model string, s shape.Settings) lister {
	switch kind {
	case "mixer":
		return (*query).mixers
	case "coinjoin":
		return (*query).coinJoins
	case "mixer-service":
		return (*query).mixerServices
	case "peel-chain":
		return peelChains(s)
	case "score":
		return scores(model)
	case "outlier":
		return (*query).outliers
	case "sweep":
		return shapes(shape.Sweep, s)
	case "batch-payout":
		return shapes(shape.BatchPayout, s)
	default:
		return shapes(shape.MarketTrade, s)
	}
}

// ListFindings implements the RPC. A page holds findings of one kind.
func (s *Server) ListFindings(ctx context.Context, req *assayv1.ListFindingsRequest) (*assayv1.ListFindingsResponse, error) {
	views, err := settings.ForViews(req.GetSettings())
	if err = cmp.Or(req.Validate(), err); err != nil {
		return nil, invalid(err)
	}
	kinds := assayv1.DefaultFindingKinds
	if req.GetKind() != "" {
		kinds = []string{req.GetKind()}
	}
	kind, page, _ := strings.Cut(req.GetPage(), ".")
	from, err := parsePage(page, 0)
	at := slices.Index(kinds, cmp.Or(kind, kinds[0]))
	if err != nil || at < 0 {
		return nil, errBadPage
	}
	return read(ctx, s, func(q *query) (*assayv1.ListFindingsResponse, error) {
		answer := new(assayv1.ListFindingsResponse)
		for at, from := at, from; at < len(kinds); at, from = at+1, 0 {
			if len(answer.Findings) > 0 {
				answer.NextPage = &kinds[at]
				break
			}
			findings, next, err := listerOf(kinds[at], req.GetModel(), views.Shape)(q, ctx, from, cmp.Or(int(req.GetLimit()), defaultFindings))
			if err != nil {
				return nil, err
			}
			if answer.Findings = findings; next != schema.End {
				answer.NextPage = new(kinds[at] + "." + *pageOf(next))
				break
			}
		}
		return answer, nil
	})
}

// ranked lists stored txids in their order, but for those that the graph no
// longer has. Its positions are ranks.
func (q *query) ranked(ctx context.Context, txids []string, from schema.Pos, limit int, describe func(rank int) *assayv1.Finding) (findings []*assayv1.Finding, next schema.Pos, err error) {
	if from >= schema.Pos(len(txids)) {
		return nil, schema.End, nil
	}
	if txids, next = txids[from:], schema.End; len(txids) > limit {
		txids, next = txids[:limit], from+schema.Pos(limit)
	}
	found, err := q.FindTxs(ctx, graph.Column(txids, func(id *string) schema.Hash {
		hash, _ := parseHash(*id, "") // the trainer wrote it
		return hash
	}))
	for i, at := range found {
		if at != graph.None {
			f := describe(int(from) + i)
			f.Id, f.Height, f.Txids = txids[i], at.Height(), txids[i:i+1]
			findings = append(findings, f)
		}
	}
	return findings, next, err
}

func (q *query) coinJoins(ctx context.Context, from schema.Pos, limit int) (findings []*assayv1.Finding, next schema.Pos, err error) {
	joins, err := graph.First(ctx, q.View, schema.CoinJoins, from, limit+1)
	if next = schema.End; err != nil {
		return nil, 0, err
	} else if len(joins) > limit {
		joins, next = joins[:limit], joins[limit].Tx
	}
	positions := graph.Column(joins, func(j *schema.CoinJoin) schema.Pos { return j.Tx })
	txs, err := graph.Get(ctx, q.View, schema.Txs, positions)
	if err != nil {
		return nil, 0, err
	}
	txids, err := q.TxIDs(ctx, positions)
	if err != nil {
		return nil, 0, err
	}
	all, err := settings.Struct(q.settings.CoinJoin)
	for i, j := range joins {
		family := coinjoin.Family(j.Family).String()
		findings = append(findings, &assayv1.Finding{
			Id: txids[i], Kind: "coinjoin", Rule: family, Confidence: int32(j.Confidence), Height: j.Tx.Height(), Txids: txids[i : i+1],
			Evidence: &assayv1.Evidence{
				RuleVersion: coinjoin.Version, Settings: all.GetFields()[family].GetStructValue(),
				Detail: &assayv1.Evidence_Coinjoin{Coinjoin: &assayv1.CoinJoinEvidence{
					DenominationSat: j.Denomination, EqualOutputs: int64(j.EqualOutputs), Inputs: int64(txs[i].Inputs), Outputs: int64(txs[i].Outputs),
				}},
			},
		})
	}
	return findings, next, err
}
