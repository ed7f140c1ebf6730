package workflows

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/assay-btc/assay/internal/build"
	"github.com/assay-btc/assay/internal/catalog"
	"github.com/assay-btc/assay/internal/words"
)

const (
	reportEvery = 500 * time.Millisecond
	resendAfter = 10 * time.Second
	maxFailures = 100
	// expressBytes of blocks are the most that a follower builds in the express lane.
	expressBytes = 64 << 20
)

// stageWatch follows the tasks of one stage.
type stageWatch struct {
	*Activities
	job      string
	build    *build.Build
	stage    build.Stage
	inputs   [][]byte
	results  map[int]*build.Result
	failures map[int]*catalog.Failure
	kept     int
}

func (a *Activities) watch(ctx context.Context, job string, b *build.Build, stage build.Stage, inputs [][]byte) (map[int]*build.Result, error) {
	w := &stageWatch{Activities: a, job: job, build: b, stage: stage, inputs: inputs, failures: map[int]*catalog.Failure{}}
	for w.results == nil || w.open() {
		if err := w.round(ctx); err != nil {
			return nil, err
		}
	}
	if err := w.report(ctx); err != nil || len(w.failures) == 0 {
		return w.results, err
	}
	message := w.failures[slices.Min(slices.Collect(maps.Keys(w.failures)))].Error
	if len(w.failures) > 1 {
		message += fmt.Sprintf(" (and %s failed: see `assay jobs show %s`)", words.Counted(len(w.failures)-1, "more task"), job)
	}
	return nil, failed(message)
}

func (w *stageWatch) open() bool { return len(w.results)+len(w.failures) < len(w.inputs) }

// round reads the results, queues the other tasks, and follows them until they
// have ended or there is no news for a while. Starting again mends whatever a
// failure of NATS has lost, be it a task or the watch itself.
func (w *stageWatch) round(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	results, events, err := w.Catalog.Watch(ctx, w.build.ID, w.stage)
	if err != nil {
		return err
	}
	first := w.results == nil
	if first {
		w.results, w.kept = results, len(results)
	}
	for task, result := range results {
		w.results[task] = result
		delete(w.failures, task)
	}
	if first {
		err = w.report(ctx)
	}
	err = errors.Join(err, w.send(ctx))
	news, changed := time.Now(), false
	for tick := time.Tick(reportEvery); err == nil && w.open() && time.Since(news) < resendAfter; {
		select {
		case e, ok := <-events:
			if !ok {
				return ctx.Err()
			}
			news, changed, err = time.Now(), true, w.note(ctx, e)
		case <-tick:
			if changed {
				changed, err = false, w.report(ctx)
			}
		}
	}
	return err
}

func (w *stageWatch) send(ctx context.Context) error {
	var tasks []build.Task
	express := kindOf(w.job) == kindFollow && w.build.Bytes() <= expressBytes
	for i, input := range w.inputs {
		if w.results[i] == nil && w.failures[i] == nil {
			tasks = append(tasks, build.Task{Job: w.job, Build: w.build.ID, Stage: w.stage, Index: i, Input: input, Express: express})
		}
	}
	return w.Queue.Send(ctx, tasks)
}

func (w *stageWatch) note(ctx context.Context, e catalog.Event) error {
	switch {
	case e.Result != nil:
		w.results[e.Task] = e.Result
		delete(w.failures, e.Task)
	case w.results[e.Task] != nil: // a late attempt failed after another had committed
	case e.Failure.Lost && w.stage != build.Plan:
		return lost(e.Failure.Error)
	default:
		w.failures[e.Task] = e.Failure
		if e.Failure.Height != nil {
			return w.locate(ctx, e.Failure)
		}
	}
	return nil
}
