package worker

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"go.opentelemetry.io/otel/attribute"

	"github.com/assay-btc/assay/internal/queue"
	"github.com/assay-btc/assay/internal/telemetry"
)

// Pool takes a role's tasks from the queue.
type Pool struct {
	Runner *Runner
	Queue  *queue.Queue
	Role   queue.Role
	// Slots is how many tasks compute at once.
	Slots int
	// A task that fails is tried Tries times, with pauses that double from Backoff.
	Tries   int
	Backoff time.Duration
	Log     *slog.Logger
}

const (
	maxBackoff = 30 * time.Second
	// spareTries lets a task outlast workers that are killed or scaled down
	// under it. One that uses them up too is what kills them.
	spareTries = 15
	// handBackTime is how long the last words about a task may take.
	handBackTime = 5 * time.Second
)

// Run works until ctx ends, and then hands its unfinished tasks back.
func (p *Pool) Run(ctx context.Context) {
	for stage := range p.Runner.Handlers { // a series that starts at 0 shows its first rise
		telemetry.TaskSeconds.WithLabelValues(string(stage))
		for _, outcome := range []string{"done", "failed", "parked", "returned"} {
			telemetry.Tasks.WithLabelValues(string(stage), outcome)
		}
	}
	var running sync.WaitGroup
	defer running.Wait()
	// Tasks that wait for the disks hold no slot, but are bounded too.
	slots, inFlight := make(chan struct{}, p.Slots), make(chan struct{}, 4*p.Slots)
	for ctx.Err() == nil {
		inFlight <- struct{}{}
		slots <- struct{}{}
		computed := sync.OnceFunc(func() { <-slots })
		d, err := p.Queue.Next(ctx, p.Role)
		running.Go(func() {
			defer func() { computed(); <-inFlight }()
			if d != nil {
				p.work(ctx, d, computed)
			}
		})
		if err != nil && ctx.Err() == nil {
			p.Log.Warn("cannot take a task", "error", err)
			select {
			case <-time.After(p.Backoff):
			case <-ctx.Done():
			}
		}
	}
}

func (p *Pool) work(ctx context.Context, d *queue.Delivery, computed func()) {
	start, log := time.Now(), p.Log.With("job", d.Job, "task", d.Key(), "try", d.Tries)
	telemetry.TasksRunning.Inc()
	defer telemetry.TasksRunning.Dec()
	count := func(outcome string) { telemetry.Tasks.WithLabelValues(string(d.Stage), outcome).Inc() }
	ctx, end := telemetry.Span(telemetry.Resume(ctx, d.Trace), string(d.Stage), attribute.String("task", d.Key()), attribute.Int("try", d.Tries))
	log.Info("task started")
	var err error
	if d.Tries > p.Tries+spareTries {
		err = fmt.Errorf("%d workers stopped while they had this task; they may lack memory", d.Tries-1)
	} else {
		err = p.Runner.Run(ctx, &d.Task, computed)
	}
	end(err)
	stopping := ctx.Err() != nil
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), handBackTime)
	defer cancel()
	if err == nil {
		count("done")
		telemetry.TaskSeconds.WithLabelValues(string(d.Stage)).Observe(time.Since(start).Seconds())
		log.Info("task done", "seconds", time.Since(start).Seconds())
		err = d.Finish(ctx)
	} else if f, final := failure(err); stopping {
		count("returned")
		log.Info("task handed back")
		err = d.Return(0)
	} else if f.Tries = d.Tries; final || d.Tries >= p.Tries {
		count("parked")
		log.Error("task parked", "error", err)
		// Off the queue first, so that a retry which follows at once can queue it again.
		err = errors.Join(d.Finish(ctx), p.Runner.Catalog.Park(ctx, &d.Task, f))
	} else {
		count("failed")
		log.Warn("task failed", "error", err)
		err = d.Return(min(p.Backoff<<(d.Tries-1), maxBackoff))
	}
	if err != nil {
		log.Warn("cannot report on the task, so it will run again", "error", err)
	}
}
