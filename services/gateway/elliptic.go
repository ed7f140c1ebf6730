package gateway

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/assay-btc/assay/internal/schema"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/elliptic"
	"github.com/assay-btc/assay/services/trainer/elliptic/match"
)

// MatchElliptic finds the transactions that rows of the Elliptic data set describe.
func (s *Server) MatchElliptic(ctx context.Context, req *assayv1.MatchEllipticRequest) (*assayv1.MatchEllipticResponse, error) {
	rows, edges, err := ellipticRows(req)
	if err != nil {
		return nil, invalid(err)
	}
	return read(ctx, s, func(q *query) (*assayv1.MatchEllipticResponse, error) {
		results, err := match.Rows(ctx, q.View, rows, edges)
		if errors.Is(err, match.ErrVague) {
			return nil, invalid(err)
		} else if err != nil {
			return nil, err
		}
		answer := new(assayv1.MatchEllipticResponse)
		var txs []schema.Pos
		for i, r := range results {
			switch r.Outcome {
			case match.Matched:
				answer.Matches, txs = append(answer.Matches, &assayv1.EllipticMatch{Id: req.GetRows()[i].GetId()}), append(txs, r.Tx)
			case match.Ambiguous:
				answer.Ambiguous++
			case match.NotFound:
				answer.NotFound++
			case match.NotLocated:
				answer.NotLocated++
			}
		}
		txids, err := q.TxIDs(ctx, txs)
		for i, txid := range txids {
			answer.Matches[i].Txid = txid
		}
		return answer, err
	})
}

func ellipticRows(req *assayv1.MatchEllipticRequest) (rows []match.Row, edges []dataset.Edge, err error) {
	ends := req.GetEdges()
	if err := elliptic.CheckSize(len(req.GetRows()), len(ends)/2); err != nil {
		return nil, nil, err
	}
	seen := map[uint64]bool{}
	for _, r := range req.GetRows() {
		numbers := []int64{
			int64(r.GetStep()), r.GetInputs(), r.GetDistinctInputs(), r.GetOutputs(), r.GetDistinctOutputs(),
			r.GetFeeSat(), r.GetFeeErrorSat(), r.GetOutputTotalSat(), r.GetOutputTotalErrorSat(),
		}
		if slices.Min(numbers) < 0 || slices.Max(numbers) > 1<<53 || seen[r.GetId()] {
			return nil, nil, fmt.Errorf("the row with id %d comes twice, or has a number that is negative or above 2^53", r.GetId())
		}
		seen[r.GetId()], rows = true, append(rows, match.Row{
			Step: r.GetStep(), Inputs: r.GetInputs(), DistinctInputs: r.GetDistinctInputs(), Outputs: r.GetOutputs(), DistinctOutputs: r.GetDistinctOutputs(),
			Fee: around(r.GetFeeSat(), r.GetFeeErrorSat()), Total: around(r.GetOutputTotalSat(), r.GetOutputTotalErrorSat()),
		})
	}
	if len(ends) > 0 && (len(ends)%2 == 1 || slices.Min(ends) < 0 || int(slices.Max(ends)) >= len(rows)) {
		return nil, nil, errors.New("edges must be pairs of indexes into rows")
	}
	for pair := range slices.Chunk(ends, 2) {
		edges = append(edges, dataset.Edge{From: pair[0], To: pair[1]})
	}
	return rows, edges, nil
}

func around(sat, by int64) match.Span { return match.Span{Low: sat - by, High: sat + by} }
