package trainer

import (
	"context"
	"fmt"
	"time"

	"github.com/assay-btc/assay/internal/graph"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer/registry"
	"github.com/assay-btc/assay/services/trainer/rows"
	"github.com/assay-btc/assay/services/trainer/tasks"
)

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
	source, err := taskRows(ctx, pin, m.Record.GetRequest())
	if err == nil {
		err = fits(m, source)
	}
	if err != nil {
		return nil, err
	}
	chain := source.(*rows.Chain) // as ScoresGraph promises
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
