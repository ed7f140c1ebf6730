package gateway

import (
	"bytes"
	"context"
	"encoding/hex"
	"strconv"
	"strings"

	"github.com/btcsuite/btcd/wire/v2"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// GetBlock implements the RPC.
func (s *Server) GetBlock(ctx context.Context, req *assayv1.GetBlockRequest) (*assayv1.Block, error) {
	return read(ctx, s, func(q *query) (*assayv1.Block, error) {
		text := strings.TrimSpace(req.GetBlock())
		at, err := q.findBlock(ctx, text)
		if err != nil {
			return nil, err
		}
		var row schema.Block
		var blob []byte
		if err := graph.Scan(ctx, q.View, schema.Blocks, []graph.Range{{From: at, To: at}}, func(_ int, b *schema.Block, data []byte) { row, blob = *b, data }); err != nil {
			return nil, err
		}
		if blob == nil {
			return nil, q.notFound("block " + text)
		}
		var header wire.BlockHeader
		if err := header.Deserialize(bytes.NewReader(blob)); err != nil {
			return nil, err
		}
		answer := &assayv1.Block{
			Height: at.Height(), Hash: row.Hash.String(), Time: row.Time, Previous: header.PrevBlock.String(), Version: header.Version,
			MerkleRoot: header.MerkleRoot.String(), Bits: header.Bits, Nonce: header.Nonce, Size: int64(row.Size), Weight: int64(row.Weight),
			CoinbaseScript: hex.EncodeToString(blob[schema.HeaderSize:]),
		}
		if answer.Pool, err = q.pool(ctx, blob[schema.HeaderSize:]); err != nil {
			return nil, err
		}
		var asked []schema.Pos
		err = graph.Scan(ctx, q.View, schema.Details, []graph.Range{graph.Heights(at.Height(), at.Height())}, func(_ int, d *schema.Detail, _ []byte) {
			if len(answer.Txids) >= int(req.GetFirst()) && len(asked) < int(req.GetSummaries()) {
				asked, answer.Summaries = append(asked, d.Pos), append(answer.Summaries, &assayv1.TransactionSummary{Txid: d.ID.String()})
			}
			answer.Txids = append(answer.Txids, d.ID.String())
		})
		if err != nil {
			return nil, err
		}
		return answer, q.sumUp(ctx, asked, answer.Summaries)
	})
}

func (q *query) sumUp(ctx context.Context, positions []schema.Pos, summaries []*assayv1.TransactionSummary) error {
	txs, err := q.Transactions(ctx, positions)
	if err != nil {
		return err
	}
	for i, s := range summaries {
		tx := &txs[i]
		s.Inputs, s.Outputs = int64(len(tx.In)), int64(len(tx.Out))
		for o := range tx.Out {
			s.OutputSat += tx.Out[o].Value
		}
		if fee, known := tx.Fee(); known {
			s.FeeSat = &fee
		}
	}
	return graph.Scan(ctx, q.View, schema.CoinJoins, graph.Points(positions), func(i int, _ *schema.CoinJoin, _ []byte) { summaries[i].Coinjoin = true })
}

// findBlock gives a position at which there may be no block.
func (q *query) findBlock(ctx context.Context, text string) (schema.Pos, error) {
	if height, err := strconv.ParseUint(text, 10, 32); err == nil && len(text) < 64 {
		return schema.BlockStart(int64(height)), nil
	}
	hash, err := parseHash(text, "a block is a height, or a hash that")
	if err != nil {
		return 0, err
	}
	found, err := q.FindBlocks(ctx, []schema.Hash{hash})
	if err != nil {
		return 0, err
	}
	return found[0], nil
}

// hashAt is empty if the graph has no block at that height.
func (q *query) hashAt(ctx context.Context, height int64) (hash string, err error) {
	err = graph.Scan(ctx, q.View, schema.Blocks, []graph.Range{graph.Heights(height, height)}, func(_ int, b *schema.Block, _ []byte) { hash = b.Hash.String() })
	return hash, err
}
