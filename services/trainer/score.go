package trainer

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/evaluate"
	"github.com/assay-btc/assay/services/trainer/features"
	"github.com/assay-btc/assay/services/trainer/pipeline"
	"github.com/assay-btc/assay/services/trainer/registry"
	"github.com/assay-btc/assay/services/trainer/rows"
	"github.com/assay-btc/assay/services/trainer/tasks"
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

// Score implements the RPC.
func (s *Server) Score(ctx context.Context, task *assayv1.ScoreTask) (*assayv1.Scoring, error) {
	saved, err := OpenCheckpoints(ctx, s.Catalog, task.GetJob())
	if err != nil {
		return nil, err
	}
	scoring, err := s.score(ctx, task, saved)
	if err == nil {
		err = saved.Drop(ctx)
	}
	return scoring, Final(err)
}

// CanScoreGraph says why a model can make no findings.
func CanScoreGraph(e registry.Entry, record *assayv1.Model) error {
	if record.GetData().GetSource() != FromGraph {
		return fmt.Errorf("model %s was built on Elliptic's features, which the graph does not have", e)
	}
	if t, _ := tasks.Of(record.GetRequest()); !t.ScoresGraph {
		return fmt.Errorf("model %s is of the %s task, which makes no findings; for its answers use `assay predict --model %[1]s`, without --findings", e, record.GetTask())
	}
	return nil
}

func (s *Server) score(ctx context.Context, task *assayv1.ScoreTask, saved *Checkpoints) (*assayv1.Scoring, error) {
	m, err := s.Load(ctx, task.GetModel())
	if err != nil {
		return nil, err
	}
	if err := CanScoreGraph(m.Entry, m.Record); err != nil {
		return nil, err
	}
	pin, err := s.Pin(ctx, saved)
	if err != nil {
		return nil, err
	}
	chain, err := rows.OfChain(ctx, pin, m.Record.GetRequest().GetFeatures())
	if chain.Hold = true; err == nil {
		err = fits(m, chain)
	}
	if err != nil {
		return nil, err
	}
	t, err := sweep(ctx, m.Fitted, chain, saved.Within(m.Record.GetWeightsSha256()+pin.Digest), s.Catalog.Meter(ctx, task.GetJob(), "score"))
	if err != nil {
		return nil, err
	}
	top := &assayv1.Scores{Probabilities: graph.Column(t.Top, func(s *scored) float32 { return s.Score })}
	if top.Ids, err = chain.Names(ctx, graph.Column(t.Top, func(s *scored) uint64 { return s.Key })); err != nil {
		return nil, err
	}
	scoring := &assayv1.Scoring{Height: pin.Height, Digest: pin.Digest, Transactions: t.Rows, Flagged: t.Flagged, Kept: int64(len(t.Top)), Time: time.Now().Unix()}
	models, err := s.Registry(ctx)
	if err == nil {
		err = models.SetTop(ctx, m.Entry, scoring, top)
	}
	if err != nil {
		return nil, err
	}
	return scoring, s.Catalog.ChangeJob(ctx, task.GetJob(), func(j *assayv1.Job) { j.Model = new(m.String()) })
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
