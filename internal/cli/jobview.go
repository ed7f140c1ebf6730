package cli

import (
	"fmt"
	"io"

	"github.com/assay-btc/assay/internal/catalog"
	"github.com/assay-btc/assay/internal/words"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

func showBacklog(w io.Writer, b *assayv1.Backlog) {
	switch {
	case b.Tasks == nil:
		fmt.Fprintf(w, "%s\t-\t%s did not answer\n", b.GetRole(), b.GetQueue())
	case b.Workers == nil:
		fmt.Fprintf(w, "%s\t%d\t-\n", b.GetRole(), b.GetTasks())
	default:
		fmt.Fprintf(w, "%s\t%d\t%d\n", b.GetRole(), b.GetTasks(), b.GetWorkers())
	}
}

func (a *app) showJob(w io.Writer, j *assayv1.Job) {
	fmt.Fprintf(w, "Job\t%s\nState\t%s\nSubmitted\t%s\n", j.GetId(), j.GetState(), words.When(j.GetSubmitted()))
	if scan := j.GetScan(); scan != nil {
		fmt.Fprintf(w, "Source\t%s\n", words.Plain(scan.GetSource()))
	}
	if j.Model != nil {
		fmt.Fprintf(w, "Model\t%s\n", j.GetModel())
	}
	if j.Height != nil {
		fmt.Fprintf(w, "Tip\t%d  %s\n", j.GetHeight(), j.GetTip())
	}
	if j.Stalled != nil {
		fmt.Fprintf(w, "Stalled\t%s\n", words.Plain(j.GetStalled()))
	}
	for _, s := range j.GetStages() {
		fmt.Fprintf(w, "Stage\t%s: %d of %s done\n", s.GetName(), s.GetTasksDone(), words.Counted(s.GetTasks(), "task"))
		for _, f := range s.GetFailures() {
			fmt.Fprintf(w, "\t  task %d, parked at try %d: %s\n", f.GetTask(), f.GetTries(), words.Plain(f.GetError()))
		}
	}
	for _, warning := range j.GetWarnings() {
		fmt.Fprintf(w, "Warning\t%s\n", words.Plain(warning))
	}
	for _, note := range j.GetNotes() {
		fmt.Fprintf(w, "Note\t%s\n", words.Plain(note))
	}
	if j.Error != nil {
		fmt.Fprintf(w, "Error\t%s\n", words.Plain(j.GetError()))
	}
	if catalog.Unfinished(j) {
		fmt.Fprintf(w, "\nNext: %s\n", a.command("jobs show "+j.GetId()))
	} else if j.GetState() != catalog.Done {
		fmt.Fprintf(w, "\nNext: %s\n", a.command("jobs retry "+j.GetId()))
	}
}
