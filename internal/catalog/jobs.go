package catalog

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/nats-io/nats.go/jetstream"
	"google.golang.org/protobuf/proto"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// The states of a job.
const (
	Queued      = "queued"
	Running     = "running"
	Done        = "done"
	Failed      = "failed"
	Cancelled   = "cancelled"
	Interrupted = "interrupted"
)

// JobStates lists them.
var JobStates = []string{Queued, Running, Done, Failed, Cancelled, Interrupted}

// Unfinished reports whether a job has yet to end.
func Unfinished(job *assayv1.Job) bool { return job.GetState() == Queued || job.GetState() == Running }

// ErrNoJob is a job id that the catalog does not have.
var ErrNoJob = errors.New("no such job; `assay jobs list` shows them")

// Job reads a job's record.
func (c *Catalog) Job(ctx context.Context, id string) (*assayv1.Job, error) {
	value, revision, err := Value(ctx, c.kv, "job."+id)
	if revision == 0 {
		return nil, cmp.Or(err, ErrNoJob)
	}
	job := new(assayv1.Job)
	return job, proto.Unmarshal(value, job)
}

// Jobs lists the jobs, newest first.
func (c *Catalog) Jobs(ctx context.Context) (jobs []*assayv1.Job, err error) {
	err = Entries(ctx, c.kv, "job.*", func(entry jetstream.KeyValueEntry) error {
		jobs = append(jobs, new(assayv1.Job))
		return proto.Unmarshal(entry.Value(), jobs[len(jobs)-1])
	})
	slices.Reverse(jobs)
	slices.SortStableFunc(jobs, func(a, b *assayv1.Job) int { return cmp.Compare(b.GetSubmitted(), a.GetSubmitted()) })
	return jobs, err
}

// ChangeJob swaps a job's record, which starts empty.
func (c *Catalog) ChangeJob(ctx context.Context, id string, change func(*assayv1.Job)) error {
	return Swap(ctx, c.kv, "job."+id, func(old []byte) ([]byte, error) {
		job := &assayv1.Job{}
		if err := proto.Unmarshal(old, job); err != nil {
			return nil, err
		}
		change(job)
		job.Id = id
		return proto.Marshal(job)
	})
}

// ChangeStage swaps one stage of a job's record, adding it if it is new.
func (c *Catalog) ChangeStage(ctx context.Context, id, name string, change func(*assayv1.Stage)) error {
	return c.ChangeJob(ctx, id, func(job *assayv1.Job) {
		at := slices.IndexFunc(job.Stages, func(s *assayv1.Stage) bool { return s.GetName() == name })
		if at < 0 {
			at, job.Stages = len(job.Stages), append(job.Stages, &assayv1.Stage{Name: name})
		}
		change(job.Stages[at])
	})
}

const meterEvery = 500 * time.Millisecond

// Meter returns the function by which an activity that does its own work shows its progress.
func (c *Catalog) Meter(ctx context.Context, job, stage string) func(done, total int, unit string) {
	var last time.Time
	return func(done, total int, unit string) {
		if done < total && time.Since(last) < meterEvery {
			return
		}
		last = time.Now()
		_ = c.ChangeStage(ctx, job, stage, func(s *assayv1.Stage) { // progress that is lost costs nothing
			s.Done, s.Total, s.Unit, s.Tasks, s.TasksDone = int64(done), int64(total), unit, 1, int32(done/max(total, 1))
		})
	}
}
