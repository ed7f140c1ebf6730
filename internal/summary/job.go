package summary

import (
	"fmt"

	"github.com/assay-btc/assay/internal/words"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// Stage is a job's first stage with work left, or nil.
func Stage(job *assayv1.Job) *assayv1.Stage {
	for _, s := range job.GetStages() {
		if s.GetTasksDone() < s.GetTasks() {
			return s
		}
	}
	return nil
}

// AtStage says how far a job has come, to follow its state. It is empty if no stage has work left.
func AtStage(job *assayv1.Job) string {
	s := Stage(job)
	if s == nil {
		return ""
	}
	return fmt.Sprintf(" at %s, with %d of %s done", s.GetName(), s.GetTasksDone(), words.Counted(s.GetTasks(), "task"))
}
