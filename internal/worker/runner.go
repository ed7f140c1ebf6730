// Package worker runs tasks: it gives a stage's logic an attempt, commits the
// result, and decides what a failure means. It keeps nothing that the catalog
// and the shards do not have.
package worker

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"runtime/pprof"
	"sync"
	"time"

	"github.com/assay-btc/assay/internal/build"
	"github.com/assay-btc/assay/internal/catalog"
	"github.com/assay-btc/assay/internal/shards"
	"github.com/assay-btc/assay/internal/table"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// Handler is a stage's logic for one task.
type Handler func(ctx context.Context, a *build.Attempt, input []byte) error

// Plain is the handler of a stage whose tasks have no input.
func Plain(run func(context.Context, *build.Attempt) error) Handler {
	return func(ctx context.Context, a *build.Attempt, _ []byte) error { return run(ctx, a) }
}

// Runner runs the tasks of some stages.
type Runner struct {
	Catalog  *catalog.Catalog
	Shards   shards.Set
	Handlers map[build.Stage]Handler

	mu     sync.Mutex
	loaded struct {
		*build.Build
		stage build.Stage
	}
}

// Run does a task, unless it has been done. It calls computed when only the
// wait for the disks is left, so that the caller can start on another.
func (r *Runner) Run(ctx context.Context, t *build.Task, computed func()) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("a fault in Assay; please report it: %v\n%s", slog.AnyValue(p).Resolve(), debug.Stack())
		}
	}()
	handle := r.Handlers[t.Stage]
	if handle == nil {
		return fmt.Errorf("this worker has no stage %q; run one version of Assay throughout", t.Stage)
	}
	if done, err := r.Catalog.Committed(ctx, t); done || err != nil {
		return err
	}
	b, err := r.build(ctx, t)
	if err != nil {
		return err
	}
	a := b.Attempt(t.Index, r.Shards)
	a.Progress = r.reporter(ctx, t.Job, b.Label(t.Stage))
	pprof.Do(ctx, pprof.Labels("stage", string(t.Stage)), func(ctx context.Context) {
		err = a.Work(func() error { return handle(ctx, a, t.Input) })
	})
	if err != nil {
		return err
	}
	computed()
	if err := a.Sync(ctx); err != nil {
		return err
	}
	return r.Catalog.Commit(ctx, t, &a.Result)
}

// build reads a stage's build once for all its tasks.
func (r *Runner) build(ctx context.Context, t *build.Task) (*build.Build, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.loaded.Build == nil || r.loaded.ID != t.Build || r.loaded.stage != t.Stage {
		b, err := r.Catalog.Build(ctx, t.Build, t.Stage)
		if err != nil {
			return nil, err
		}
		r.loaded.Build, r.loaded.stage = b, t.Stage
	}
	return r.loaded.Build, nil
}

func (r *Runner) reporter(ctx context.Context, job, stage string) func(done, total int64, unit string) {
	last := time.Now()
	return func(done, total int64, unit string) {
		if time.Since(last) > time.Second {
			last = time.Now()
			// Progress that is lost costs nothing.
			_ = r.Catalog.ChangeStage(ctx, job, stage, func(s *assayv1.Stage) { s.Done, s.Total, s.Unit = done, total, unit })
		}
	}
}

// Permanent marks an error that trying again cannot mend.
type Permanent struct{ error }

// Unwrap returns the error that is marked.
func (p Permanent) Unwrap() error { return p.error }

// GiveUp marks a non-nil error as Permanent.
func GiveUp(err error) error {
	if err == nil {
		return nil
	}
	return Permanent{err}
}

// Lost reports whether an error means that a build's own data is gone.
func Lost(err error) bool {
	return errors.Is(err, table.ErrDamaged) || errors.Is(err, shards.ErrSealed) || errors.Is(err, catalog.ErrGone)
}

// failure describes an error, and says whether another try could end otherwise.
func failure(err error) (f *catalog.Failure, final bool) {
	f = &catalog.Failure{Error: err.Error(), Lost: Lost(err)}
	if bad := new(build.BadBlock); errors.As(err, &bad) {
		f.Height = &bad.Height
	}
	return f, f.Lost || f.Height != nil || errors.As(err, new(Permanent)) || errors.Is(err, shards.ErrNoSpace)
}
