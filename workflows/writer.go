package workflows

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/assay-btc/assay/internal/catalog"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

var errTaken = errors.New("another job is changing the graph")

// Acquire waits until the job is the one that may change the graph.
func (a *Activities) Acquire(ctx context.Context, job string) error {
	if _, err := a.take(ctx, job); err != nil {
		return err
	}
	return markRunning(ctx, a.Catalog, job)
}

// Yield lets other jobs change the graph while this one goes on.
func (a *Activities) Yield(ctx context.Context, job string) error {
	_, err := letGo(ctx, a.Catalog, job)
	return err
}

func markRunning(ctx context.Context, c *catalog.Catalog, job string) error {
	return c.ChangeJob(ctx, job, func(j *assayv1.Job) {
		if catalog.Unfinished(j) { // this may be an attempt that woke late
			j.State = catalog.Running
		}
	})
}

func (a *Activities) take(ctx context.Context, job string) (catalog.State, error) {
	ended := map[string]bool{"": true, job: true}
	for {
		var blocker string
		state, err := a.Catalog.Change(ctx, func(s *catalog.State) error {
			next := s.Next
			if blocker = admit(s, job, ended); blocker != "" && s.Next == next {
				return errTaken
			}
			return nil
		})
		if blocker == "" || err != nil && !errors.Is(err, errTaken) {
			return state, err
		}
		// A job that has failed, or was terminated from outside, does not clear its name.
		if open, err := isOpen(ctx, a.Temporal, blocker); err == nil && !open {
			ended[blocker] = true
			continue
		}
		ended = map[string]bool{"": true, job: true}
		select {
		case <-time.After(250 * time.Millisecond):
		case <-ctx.Done():
			return state, ctx.Err()
		}
	}
}

// admit makes a job the writer, or returns the job that it must wait for.
// Only a follower may write while another job's rescan runs. It takes turns
// with the others, however busy its source keeps it.
func admit(s *catalog.State, job string, ended map[string]bool) (blocker string) {
	r, follows := s.Beside, kindOf(job) == kindFollow
	switch {
	case r != nil && !follows && !ended[r.Job]:
		return r.Job
	case !ended[s.Writer]:
		if !follows && kindOf(s.Writer) == kindFollow {
			s.Next = cmp.Or(s.Next, job)
		}
		return s.Writer
	case follows && !ended[s.Next]:
		return s.Next
	case r != nil && (r.Job == job || !follows && kindOf(job) != kindBackup):
		if r.Pending != "" || r.Graph != "" && s.Writer != job {
			s.Pending, s.Incarnations, r.Pending, r.Incarnations = r.Pending, r.Incarnations, "", nil
		}
		if r.Job != job || r.Graph == "" {
			s.Beside = nil
		}
	}
	s.Writer, s.Next = job, ""
	return ""
}

func letGo(ctx context.Context, c *catalog.Catalog, job string) (catalog.State, error) {
	return c.Change(ctx, func(s *catalog.State) error {
		leave(s, job, time.Now())
		return nil
	})
}

// leave undoes admit. However long a rescan ran, the time for its retry starts here.
func leave(s *catalog.State, job string, now time.Time) {
	if s.Writer == job {
		s.Writer = ""
	}
	if s.Beside != nil && s.Beside.Job == job {
		s.Beside.Since = now.Unix()
	}
}
