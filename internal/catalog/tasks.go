package catalog

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/assay-btc/assay/internal/build"
)

// Commit makes a result the task's, unless another attempt's came first.
func (c *Catalog) Commit(ctx context.Context, t *build.Task, r *build.Result) error {
	value, err := json.Marshal(r)
	if err == nil {
		_, err = c.tasks.Create(ctx, t.Key(), value)
	}
	if Conflict(err) {
		return nil
	}
	return err
}

// Committed reports whether a task has its result.
func (c *Catalog) Committed(ctx context.Context, t *build.Task) (bool, error) {
	_, revision, err := Value(ctx, c.tasks, t.Key())
	return revision != 0, err
}

// Failure is why a task was parked.
type Failure struct {
	Error string
	Tries int
	// Height is that of the block at fault, if a block is.
	Height *int64
	// Lost says that the build's own data is damaged, so only a new build can help.
	Lost bool
}

// Park records that workers have given a task up.
func (c *Catalog) Park(ctx context.Context, t *build.Task, f *Failure) error {
	value, err := json.Marshal(f)
	if err == nil {
		_, err = c.tasks.Put(ctx, t.Key()+".failed", value)
	}
	return err
}

// Event is a task's result or failure.
type Event struct {
	Stage   build.Stage
	Task    int
	Result  *build.Result
	Failure *Failure
}

func parseEvent(entry jetstream.KeyValueEntry) (e Event, err error) {
	fields := strings.Split(entry.Key(), ".")
	e.Stage = build.Stage(fields[1])
	if e.Task, err = strconv.Atoi(fields[2]); err != nil {
		return e, err
	}
	if len(fields) > 3 {
		return e, json.Unmarshal(entry.Value(), &e.Failure)
	}
	return e, json.Unmarshal(entry.Value(), &e.Result)
}

// Watch returns the results that a stage has, and then sends its new results
// and failures until ctx ends. If the channel closes before that, so has the watch.
func (c *Catalog) Watch(ctx context.Context, id string, stage build.Stage) (map[int]*build.Result, <-chan Event, error) {
	watcher, err := c.tasks.Watch(ctx, fmt.Sprintf("%s.%s.>", id, stage), jetstream.IgnoreDeletes())
	if err != nil {
		return nil, nil, err
	}
	results := map[int]*build.Result{}
	err = initial(watcher, func(entry jetstream.KeyValueEntry) error {
		if e, err := parseEvent(entry); err == nil && e.Result != nil {
			results[e.Task] = e.Result
		}
		return nil
	})
	if err != nil {
		stop(watcher)
		return nil, nil, err
	}
	events := make(chan Event)
	go func() {
		defer close(events)
		defer stop(watcher)
		for entry := range watcher.Updates() {
			if entry == nil {
				continue
			}
			if e, err := parseEvent(entry); err == nil {
				select {
				case events <- e:
				case <-ctx.Done():
					return
				}
			}
		}
	}()
	return results, events, ctx.Err()
}
