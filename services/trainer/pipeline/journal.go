package pipeline

import (
	"context"
	"strings"
	"time"

	"github.com/assay-btc/assay/services/trainer/learn"
	"github.com/assay-btc/assay/services/trainer/weights"
)

// Journal lets a job of many learners go on where it was. A learner's entry is
// its checkpoint while it runs, and its weights once it has ended.
type Journal struct {
	// Get gives nil for an entry that is not there.
	Get func(ctx context.Context, entry string) ([]byte, error)
	Put func(ctx context.Context, entry string, value []byte) error
	// Progress is told of each epoch, and of how many an earlier run had done.
	Progress func(learner string, done, total, kept int)

	// PerEpoch is the pace of the last learner that ran.
	PerEpoch time.Duration
}

const (
	saveEvery = time.Second
	// Saving takes at most one part in saveShare of the time.
	saveShare = 20

	running, ended = 'r', 'e'
)

func (j *Journal) fit(ctx context.Context, fitting, kind string, seed uint64, l learner, train func(learn.Run) (learn.Classifier, error)) (learn.Classifier, error) {
	name := strings.TrimSpace(fitting + " " + kind)
	saved, err := j.Get(ctx, name)
	if err != nil {
		return nil, err
	}
	run := learn.Run{Seed: seed}
	if len(saved) > 0 && saved[0] == ended {
		t, err := weights.Decode(saved[1:])
		if err != nil {
			return nil, err
		}
		return l.load(kind, t)
	} else if len(saved) > 0 {
		run.Resume = saved[1:]
	}
	start, kept := time.Now(), -1
	due, saving := start.Add(saveEvery), time.Duration(0)
	run.Step = func(done, total int, state func() []byte) error {
		if kept < 0 {
			if kept = 0; run.Resume != nil {
				kept = done - 1
			}
		}
		j.PerEpoch = (time.Since(start) - saving) / time.Duration(max(done-kept, 1))
		if now := time.Now(); now.After(due) && done < total && state != nil {
			if err := j.Put(ctx, name, append([]byte{running}, state()...)); err != nil {
				return err
			}
			saving, due = saving+time.Since(now), time.Now().Add(max(saveEvery, saveShare*time.Since(now)))
		}
		j.Progress(name, done, total, kept)
		return ctx.Err()
	}
	model, err := train(run)
	if kept < 0 { // it has no epochs
		j.PerEpoch = time.Since(start)
	}
	if err == nil && (run.Resume != nil || time.Since(start) > saveEvery/4) {
		err = j.Put(ctx, name, append([]byte{ended}, model.Tensors().Encode(nil)...))
	}
	return model, err
}
