// Package queue carries tasks to workers over a JetStream work queue, whose
// backlog is what an autoscaler reads.
//
// The queue is in memory. The catalog says which tasks are unfinished, and
// whoever watches a stage sends those again if they go missing.
package queue

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"sync"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/assay-btc/assay/internal/build"
	"github.com/assay-btc/assay/internal/telemetry"
)

// Stream is the name of the stream. Its consumers are named after the lanes.
const Stream = "ASSAY_WORK"

// Role is a kind of worker that takes tasks from the queue.
type Role string

// The roles.
const (
	Parser  Role = "parser"
	Grapher Role = "grapher"
)

// Roles lists them.
var Roles = []Role{Parser, Grapher}

// Express is the role's second lane, whose few tasks do not wait behind a rescan's thousands.
func (r Role) Express() Role { return r + "-express" }

var lanes = []Role{Parser, Parser.Express(), Grapher, Grapher.Express()}

func laneOf(t *build.Task) Role {
	role := Grapher
	if t.Stage == build.Plan || t.Stage == build.Parse {
		role = Parser
	}
	if t.Express {
		return role.Express()
	}
	return role
}

// Queue is safe for concurrent use.
type Queue struct {
	js       jetstream.JetStream
	replicas int
	// deadline is how long a worker may stay silent before its task goes to another.
	deadline time.Duration
	// bound has each role's jetstream.Consumer, while tasks keep coming.
	bound sync.Map
}

// DefaultDeadline is that of a new queue.
const DefaultDeadline = 20 * time.Second

// Open creates the stream and its consumers, if they are missing. A deadline
// of 0 leaves theirs as it is.
func Open(ctx context.Context, js jetstream.JetStream, replicas int, deadline time.Duration) (*Queue, error) {
	q := &Queue{js: js, replicas: replicas, deadline: deadline}
	return q, q.ensure(ctx)
}

func (q *Queue) ensure(ctx context.Context) error {
	stream, err := q.js.Stream(ctx, Stream)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		stream, err = q.js.CreateStream(ctx, jetstream.StreamConfig{
			Name: Stream, Subjects: []string{"assay.work.>"}, Storage: jetstream.MemoryStorage, Replicas: q.replicas,
			Retention: jetstream.WorkQueuePolicy,
			// A task has a subject of its own, so it is queued at most once.
			MaxMsgsPerSubject: 1, Discard: jetstream.DiscardNew, DiscardNewPerSubject: true,
		})
	}
	for i := 0; i < len(lanes) && err == nil; i++ {
		role := string(lanes[i])
		if c, missing := stream.Consumer(ctx, role); missing != nil || q.deadline != 0 && c.CachedInfo().Config.AckWait != q.deadline {
			_, err = stream.CreateOrUpdateConsumer(ctx, jetstream.ConsumerConfig{
				Durable: role, FilterSubject: "assay.work." + role + ".>",
				AckWait: cmp.Or(q.deadline, DefaultDeadline), MaxAckPending: -1, MemoryStorage: true,
			})
		}
	}
	return err
}

// Backlog counts a role's tasks that are queued or running.
func (q *Queue) Backlog(ctx context.Context, role Role) (sum int64, err error) {
	for _, lane := range []Role{role, role.Express()} {
		c, err := q.js.Consumer(ctx, Stream, string(lane))
		if err != nil {
			return 0, err
		}
		sum += int64(c.CachedInfo().NumPending) + int64(c.CachedInfo().NumAckPending)
	}
	return sum, nil
}

// codeStoreFailed is how the server refuses a second message on a subject.
const codeStoreFailed = 10077

// Send queues the tasks that are not queued already.
func (q *Queue) Send(ctx context.Context, tasks []build.Task) error {
	for _, t := range tasks {
		t.Trace = telemetry.Carry(ctx)
		data, err := json.Marshal(t)
		if err != nil {
			return err
		}
		_, err = q.js.Publish(ctx, "assay.work."+string(laneOf(&t))+"."+t.Key(), data)
		if refusal := new(jetstream.APIError); err != nil && (!errors.As(err, &refusal) || refusal.ErrorCode != codeStoreFailed) {
			return errors.Join(err, q.ensure(ctx))
		}
	}
	return nil
}

// Withdraw removes a build's tasks. Those that are running finish.
func (q *Queue) Withdraw(ctx context.Context, buildID string) error {
	stream, err := q.js.Stream(ctx, Stream)
	if err != nil {
		return err
	}
	return stream.Purge(ctx, jetstream.WithPurgeSubject("assay.work.*."+buildID+".>"))
}

// Delivery is a task in a worker's hands. Exactly one of Finish and Return ends it.
type Delivery struct {
	build.Task
	// Tries counts the deliveries of the task, this one included.
	Tries int

	msg  jetstream.Msg
	stop context.CancelFunc
}

// Next waits for a role's next task, and keeps its claim on it alive. It
// returns nil if none came for a while.
func (q *Queue) Next(ctx context.Context, role Role) (*Delivery, error) {
	consumer, err := q.consumer(ctx, role)
	if err != nil {
		return nil, err
	}
	wait, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	batch, err := consumer.Fetch(1, jetstream.FetchContext(wait))
	if err != nil {
		return nil, err
	}
	msg := <-batch.Messages()
	if msg == nil {
		if wait.Err() != nil {
			return nil, nil
		}
		return nil, batch.Error()
	}
	d := &Delivery{msg: msg}
	meta, err := msg.Metadata()
	if err = errors.Join(err, json.Unmarshal(msg.Data(), &d.Task)); err != nil {
		return nil, errors.Join(err, msg.Term())
	}
	q.bound.Store(role, consumer)
	d.Tries = int(meta.NumDelivered)
	alive, stop := context.WithCancel(context.WithoutCancel(ctx))
	d.stop = stop
	go d.keepAlive(alive, consumer.CachedInfo().Config.AckWait/4)
	return d, nil
}

// consumer asks the server unless the last fetch brought a task, so that it
// notices a queue that is gone, or a new deadline.
func (q *Queue) consumer(ctx context.Context, role Role) (jetstream.Consumer, error) {
	if bound, ok := q.bound.LoadAndDelete(role); ok {
		return bound.(jetstream.Consumer), nil
	}
	consumer, err := q.js.Consumer(ctx, Stream, string(role))
	if err != nil {
		return nil, errors.Join(err, q.ensure(ctx))
	}
	return consumer, nil
}

func (d *Delivery) keepAlive(ctx context.Context, every time.Duration) {
	for tick := time.Tick(every); ; {
		select {
		case <-tick:
			_ = d.msg.InProgress() // if it is lost, the task merely runs twice
		case <-ctx.Done():
			return
		}
	}
}

// Finish takes the task off the queue.
func (d *Delivery) Finish(ctx context.Context) error {
	d.stop()
	return d.msg.DoubleAck(ctx)
}

// Return hands the task back, to be delivered again after a delay.
func (d *Delivery) Return(delay time.Duration) error {
	d.stop()
	return d.msg.NakWithDelay(delay)
}
