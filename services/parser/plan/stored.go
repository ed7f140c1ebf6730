package plan

import (
	"context"

	"github.com/btcsuite/btcd/chainhash/v2"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/services/parser/source"
)

// describe shows the stored chain to a survey of path.
func describe(v *graph.View, path string) *source.Stored {
	s := &source.Stored{Network: v.Network, From: v.From(), Tip: v.Height(), Blocks: v.Counts().Blocks}
	if path == v.Source.Path {
		s.Settled = graph.Column(v.Source.Settled, func(m *graph.FileMark) source.FileMark { return source.FileMark(*m) })
	}
	s.Heights = func(ctx context.Context, hashes []chainhash.Hash) ([]int64, error) {
		blocks, err := v.FindBlocks(ctx, graph.Column(hashes, schema.HashOf))
		return graph.Column(blocks, func(p *schema.Pos) int64 {
			if *p == graph.None {
				return -1
			}
			return p.Height()
		}), err
	}
	s.Headers = func(ctx context.Context, from, to int64) (headers []source.StoredHeader, err error) {
		err = graph.Scan(ctx, v, schema.Blocks, []graph.Range{graph.Heights(max(from, 0), to)}, func(_ int, b *schema.Block, blob []byte) {
			headers = append(headers, source.StoredHeader{Height: b.Pos.Height(), Hash: b.Hash.Chain(), Header: [schema.HeaderSize]byte(blob)})
		})
		return headers, err
	}
	return s
}
