package cli

import (
	"errors"
	"fmt"

	"github.com/assay-btc/assay/internal/catalog"
	"github.com/assay-btc/assay/internal/progress"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

const followEveryMs = 200

// follow shows a job's progress until it ends, and fails unless it is done.
func (a *app) follow(c call, job *assayv1.Job) (*assayv1.Job, error) {
	display := progress.New(a.stderr)
	defer display.Close()
	said := map[string]bool{}
	say := func(line string) {
		if !said[line] {
			said[line] = true
			display.Note(plain(line))
		}
	}
	for id := job.GetId(); ; {
		for _, warning := range job.GetWarnings() {
			say("Warning: " + warning)
		}
		for _, s := range job.GetStages() {
			if s.GetTasksKept() > 0 {
				say(fmt.Sprintf("Resuming %s: %d of %d tasks were already done.", s.GetName(), s.GetTasksKept(), s.GetTasks()))
			}
			if failures := s.GetFailures(); len(failures) > 0 && catalog.Unfinished(job) {
				say(fmt.Sprintf("A %s task failed; the others go on: %s", s.GetName(), failures[0].GetError()))
			}
		}
		if !catalog.Unfinished(job) {
			return job, outcome(job)
		}
		if s := currentStage(job); s != nil {
			display.Update(s.GetName(), s.GetDone(), s.GetTotal(), s.GetUnit())
		}
		var err error
		if job, err = c.GetJob(c.ctx, &assayv1.GetJobRequest{Id: id, WaitMs: followEveryMs}); c.ctx.Err() != nil {
			return nil, errors.New("stopped; run the same command to go on from here")
		} else if err != nil {
			return nil, err
		}
	}
}

func outcome(job *assayv1.Job) error {
	switch job.GetState() {
	case catalog.Done:
		return nil
	case catalog.Failed:
		return errors.New(job.GetError())
	default:
		return fmt.Errorf("job %s was %s; run the same command to go on from there", job.GetId(), job.GetState())
	}
}

// currentStage is the first stage with work left, or nil.
func currentStage(job *assayv1.Job) *assayv1.Stage {
	for _, s := range job.GetStages() {
		if s.GetTasksDone() < s.GetTasks() {
			return s
		}
	}
	return nil
}

func atStage(job *assayv1.Job) string {
	s := currentStage(job)
	if s == nil {
		return ""
	}
	return fmt.Sprintf(" at %s, with %d of %d tasks done", s.GetName(), s.GetTasksDone(), s.GetTasks())
}
