package gateway

import (
	"context"
	"slices"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/memo"
	"github.com/assay-btc/assay/internal/schema"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// ranking is the txids that a model or a study has stored, the highest first.
type ranking struct {
	txids    []string
	describe func(rank int) *assayv1.Finding
}

// rankings are read once for a request.
type rankings struct {
	listed, outliers memo.Cache[struct{}, *ranking]
	scored           memo.Cache[struct{}, []*ranking]
}

func (r *ranking) lead(rank int, tx schema.Pos) lead {
	f := r.describe(rank)
	f.Id, f.Height, f.Txids = r.txids[rank], tx.Height(), r.txids[rank:rank+1]
	return lead{schema.Pos(rank), f}
}

// list leaves out the transactions that the graph no longer has.
func (r *ranking) list(ctx context.Context, q *query, from schema.Pos, limit int) (leads []lead, next schema.Pos, err error) {
	if from >= schema.Pos(len(r.txids)) {
		return nil, schema.End, nil
	}
	txids, next := r.txids[from:], schema.End
	if len(txids) > limit {
		txids, next = txids[:limit], from+schema.Pos(limit)
	}
	found, err := q.locateTxs(ctx, txids)
	for i, at := range found {
		if at != graph.None {
			leads = append(leads, r.lead(int(from)+i, at))
		}
	}
	return leads, next, err
}

func (r *ranking) of(tx *foundTx) []lead {
	if rank := slices.Index(r.txids, tx.id); rank >= 0 {
		return []lead{r.lead(rank, tx.Pos)}
	}
	return nil
}
