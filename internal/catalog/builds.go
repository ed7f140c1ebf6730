package catalog

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/assay-btc/assay/internal/build"
)

// PutBuild stores a build's plan.
func (c *Catalog) PutBuild(ctx context.Context, b *build.Build) error {
	if err := c.putJSON(ctx, "build/"+b.ID, b); err != nil {
		return err
	}
	_, err := c.plan.Get(ctx, b.ID, func() (build.Build, error) { return *b, nil })
	return err
}

// Plan reads a build without its results.
func (c *Catalog) Plan(ctx context.Context, id string) (*build.Build, error) {
	b, err := c.plan.Get(ctx, id, func() (b build.Build, err error) {
		err = c.getJSON(ctx, "build/"+id, &b)
		return b, err
	})
	return &b, err
}

// Build reads a build with the results of all that comes before a stage. The
// empty stage comes after all.
func (c *Catalog) Build(ctx context.Context, id string, stage build.Stage) (*build.Build, error) {
	b, err := c.Plan(ctx, id)
	if err != nil || len(b.Ranges) == 0 || len(b.Kind.Before(stage)) == 0 {
		return b, err
	}
	b.Results = map[build.Stage][]build.Result{}
	missing := 0
	for _, s := range b.Kind.Before(stage) {
		b.Results[s] = make([]build.Result, b.Tasks(s))
		missing += b.Tasks(s)
	}
	err = Entries(ctx, c.tasks, id+".*.*", func(entry jetstream.KeyValueEntry) error {
		e, err := parseEvent(entry)
		if results := b.Results[e.Stage]; err == nil && results != nil && results[e.Task].Attempt == "" {
			results[e.Task], missing = *e.Result, missing-1
		}
		return err
	})
	if err == nil && missing > 0 {
		err = fmt.Errorf("build %s lacks %d results of earlier stages", id, missing)
	}
	return b, err
}

// PutInputs stores the Input of each of a build's Parse tasks.
func (c *Catalog) PutInputs(ctx context.Context, id string, inputs [][]byte) error {
	return c.putJSON(ctx, "input/"+id, inputs)
}

// Inputs reads what PutInputs stored.
func (c *Catalog) Inputs(ctx context.Context, id string) (inputs [][]byte, err error) {
	return inputs, c.getJSON(ctx, "input/"+id, &inputs)
}

// Commit makes a result the task's, unless another attempt's came first.
func (c *Catalog) Commit(ctx context.Context, t *build.Task, r *build.Result) error {
	value, err := json.Marshal(r)
	if err == nil {
		_, err = c.tasks.Create(ctx, t.Key(), value)
	}
	if conflict(err) {
		return nil
	}
	return err
}

// Committed reports whether a task has its result.
func (c *Catalog) Committed(ctx context.Context, t *build.Task) (bool, error) {
	_, err := c.tasks.Get(ctx, t.Key())
	if errors.Is(err, jetstream.ErrKeyNotFound) {
		return false, nil
	}
	return err == nil, err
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

// Sweep frees what the published graph does not use, unless a build is
// pending. It calls retain to do so on the shards.
//
// The order of reads makes it safe for a caller that wakes late: whatever was
// listed before a state with no pending build, and is not in it, is garbage.
func (c *Catalog) Sweep(ctx context.Context, retain func(State) error) error {
	objects, err := c.plans.List(ctx)
	if err != nil && !errors.Is(err, jetstream.ErrNoObjectsFound) {
		return err
	}
	tasks, err := c.js.Stream(ctx, "KV_"+c.tasks.Bucket())
	if err != nil {
		return err
	}
	state, err := c.State(ctx)
	if err != nil || state.Pending != "" {
		return err
	}
	err = tasks.Purge(ctx, jetstream.WithPurgeSequence(tasks.CachedInfo().State.LastSeq+1))
	for _, object := range objects {
		if object.Name != "manifest/"+state.Graph {
			err = errors.Join(err, RemoveObject(ctx, c.js, object))
		}
	}
	return errors.Join(err, retain(state))
}

// RemoveObject deletes an object without the tombstone that the object store
// would keep for ever.
func RemoveObject(ctx context.Context, js jetstream.JetStream, o *jetstream.ObjectInfo) error {
	stream, err := js.Stream(ctx, "OBJ_"+o.Bucket)
	if err != nil {
		return err
	}
	prefix := "$O." + o.Bucket
	return errors.Join(
		stream.Purge(ctx, jetstream.WithPurgeSubject(prefix+".C."+o.NUID)),
		stream.Purge(ctx, jetstream.WithPurgeSubject(prefix+".M."+base64.URLEncoding.EncodeToString([]byte(o.Name)))))
}
