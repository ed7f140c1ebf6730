package watch

import (
	"cmp"
	"context"
	"slices"

	"github.com/assay-btc/assay/internal/alerts"
	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/script"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

const (
	// stretchTxs transactions are read at a time.
	stretchTxs = 100_000
	// A step that has stepAlerts commits them, and leaves the later blocks to the next.
	stepAlerts = 50_000
)

// findPayments reads the blocks for payments and for the money of categories.
// It may lower p.to, but not below next or a standing alert.
func (p *pass) findPayments(ctx context.Context, next int64, standing map[string]*assayv1.Alert) error {
	from := int64(never)
	for _, kind := range []string{alerts.Payment, alerts.Category} {
		if start, ok := p.from[kind]; ok {
			from = min(from, max(start, p.From()))
		}
	}
	if from > p.to {
		return nil
	}
	for _, a := range standing {
		next = max(next, a.GetHeight())
	}
	var blocks []schema.Block
	if err := graph.Scan(ctx, p.View, schema.Blocks, []graph.Range{graph.Heights(from, p.to)}, func(_ int, b *schema.Block, _ []byte) { blocks = append(blocks, *b) }); err != nil {
		return err
	}
	var s stretch
	for first, i, txs := 0, 0, uint64(0); i < len(blocks); i++ {
		if txs += blocks[i].Txs; txs < stretchTxs && i+1 < len(blocks) {
			continue
		}
		height := blocks[i].Pos.Height()
		if err := s.read(ctx, p.View, graph.Heights(blocks[first].Pos.Height(), height)); err != nil {
			return err
		}
		if err := p.match(ctx, s.txs); err != nil {
			return err
		}
		if first, txs = i+1, 0; len(p.wanted) >= stepAlerts && height >= next {
			p.to = height
			break
		}
	}
	return nil
}

// stretch is whole blocks, in memory that the next stretch takes over. Who
// spent an output is not settled.
type stretch struct {
	txs []schema.Transaction
	in  []schema.Input
	out []schema.Output
}

func (s *stretch) read(ctx context.Context, v *graph.View, r graph.Range) error {
	s.txs, s.in, s.out = s.txs[:0], s.in[:0], s.out[:0]
	ranges := []graph.Range{r}
	err := cmp.Or(
		graph.Scan(ctx, v, schema.Txs, ranges, func(_ int, tx *schema.Tx, _ []byte) { s.txs = append(s.txs, schema.Transaction{Tx: *tx}) }),
		graph.Scan(ctx, v, schema.Inputs, ranges, func(_ int, in *schema.Input, _ []byte) { s.in = append(s.in, *in) }),
		graph.Scan(ctx, v, schema.Outputs, ranges, func(_ int, out *schema.Output, _ []byte) { s.out = append(s.out, *out) }))
	for i, in, out := 0, s.in, s.out; err == nil && i < len(s.txs); i++ {
		tx := &s.txs[i]
		tx.In, tx.Out, in, out = in[:tx.Inputs], out[:tx.Outputs], in[tx.Inputs:], out[tx.Outputs:]
	}
	return err
}

// hit is an alert that still has positions for names.
type hit struct {
	*assayv1.Alert
	tx schema.Pos
	// Unless they are 0, these are to be its address and its counterparty.
	address, other schema.Pos
}

func (p *pass) alert(w *alerts.Watch, kind, address string) *assayv1.Alert {
	return &assayv1.Alert{Kind: kind, WatchId: w.ID, WatchName: orNull(w.Name), Address: orNull(address), Category: orNull(w.Category)}
}

func orNull(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

// want names the hits, and adds them to the wanted alerts.
func (p *pass) want(ctx context.Context, hits []hit) error {
	txids, badTxs := p.TxIDs(ctx, graph.Column(hits, func(h *hit) schema.Pos { return h.tx }))
	heights := graph.Column(hits, func(h *hit) int64 { return h.tx.Height() })
	distinct := slices.Compact(slices.Sorted(slices.Values(heights)))
	blocks, badBlocks := marksAt(ctx, p.View, distinct)
	addresses, badAddresses := p.addresses(ctx, graph.Column(hits, func(h *hit) schema.Pos { return h.address }))
	others, badOthers := p.addresses(ctx, graph.Column(hits, func(h *hit) schema.Pos { return h.other }))
	if err := cmp.Or(badTxs, badBlocks, badAddresses, badOthers); err != nil {
		return err
	}
	for i, h := range hits {
		at, _ := slices.BinarySearch(distinct, heights[i])
		h.Txid, h.Height, h.BlockHash, h.Address, h.Counterparty = &txids[i], &heights[i], &blocks[at].Hash, cmp.Or(h.Address, addresses[i]), others[i]
		p.wanted = append(p.wanted, h.Alert)
	}
	return nil
}

func (p *pass) addresses(ctx context.Context, positions []schema.Pos) ([]*string, error) {
	keys, err := p.Keys(ctx, positions)
	return graph.Column(keys, func(key *[]byte) *string {
		if len(*key) == 0 {
			return nil
		}
		text, _ := script.Address(*key, p.params)
		return orNull(text)
	}), err
}
