package trainer

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"sync"

	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/evaluate"
	"github.com/assay-btc/assay/services/trainer/features"
	"github.com/assay-btc/assay/services/trainer/pipeline"
	"github.com/assay-btc/assay/services/trainer/rows"
)

const (
	// topScores of those predicted illicit are kept as findings.
	topScores = 1000
	// A checkpoint follows each stretch of about stretchTxs, or nearStretchTxs for a model that reads neighbours.
	stretchTxs     = 8_000_000
	nearStretchTxs = 500_000
)

type scored struct {
	Key   uint64
	Score float32
}

// tally is the scores of the blocks below Next.
type tally struct {
	Next, Rows, Flagged int64
	Top                 []scored
}

func (t *tally) add(key func(row int) uint64, p dataset.Matrix) {
	t.Rows += int64(p.Rows)
	for row, class := range evaluate.Predicted(p) {
		if class == dataset.Illicit {
			t.Flagged, t.Top = t.Flagged+1, append(t.Top, scored{key(row), p.Row(row)[class]})
		}
	}
	if len(t.Top) > 8*topScores {
		t.trim()
	}
}

func (t *tally) trim() {
	slices.SortFunc(t.Top, func(a, b scored) int { return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.Key, b.Key)) })
	t.Top = t.Top[:min(len(t.Top), topScores)]
}

// sweep scores every transaction, from where the checkpoint has got to.
func sweep(ctx context.Context, m *pipeline.Model, chain *rows.Chain, saved *Checkpoints, progress func(done, total int, unit string)) (t tally, err error) {
	const name = "tally"
	data, err := saved.Get(ctx, name)
	if t.Next = chain.View().From(); data != nil {
		err = json.Unmarshal(data, &t)
	}
	total, stretch := chain.View().Counts().Txs, int64(stretchTxs)
	if m.Reach().Hops > 0 {
		stretch = nearStretchTxs
	}
	blocks := max((chain.Height-chain.View().From()+1)*stretch/total, 1)
	for err == nil && t.Next <= chain.Height {
		t, err = scoreBlocks(ctx, m, chain, t, min(t.Next+blocks-1, chain.Height), func(done int64) { progress(int(done), int(total), "transactions") })
		if data, _ = json.Marshal(t); err == nil && t.Next <= chain.Height { // it holds only finite numbers
			err = saved.Put(ctx, name, data)
		}
	}
	t.trim()
	return t, err
}

func scoreBlocks(ctx context.Context, m *pipeline.Model, chain *rows.Chain, before tally, to int64, progress func(done int64)) (t tally, err error) {
	restart := func() { t = tally{to + 1, before.Rows, before.Flagged, slices.Clone(before.Top)} }
	if m.Reach().Hops > 0 {
		restart()
		err = chain.ReadFeatures(ctx, func(f *features.Source) error { return f.Hold(ctx, before.Next, to) })
		for cursor := uint64(0); cursor != rows.Missing && err == nil; {
			var keys []uint64
			var p dataset.Matrix
			if keys, cursor, err = chain.List(ctx, before.Next, to, cursor, nearStretchTxs); err == nil {
				p, err = m.Predict(ctx, chain, keys)
			}
			t.add(func(row int) uint64 { return keys[row] }, p)
			progress(t.Rows)
		}
		return t, err
	}
	var mu sync.Mutex
	err = chain.ReadFeatures(ctx, func(f *features.Source) error {
		restart()
		return f.Each(ctx, before.Next, to, func(txs []schema.Pos, x dataset.Matrix) error {
			p := m.Score(&dataset.Set{X: x}, x.Rows)
			mu.Lock()
			defer mu.Unlock()
			t.add(func(row int) uint64 { return uint64(txs[row]) }, p)
			progress(t.Rows)
			return nil
		})
	})
	return t, err
}
