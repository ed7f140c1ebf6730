package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/assay-btc/assay/internal/catalog"
	"github.com/assay-btc/assay/internal/embedded"
	"github.com/assay-btc/assay/internal/summary"
	"github.com/assay-btc/assay/internal/words"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// group is a command that only holds others.
func group(use, short, example string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Example: example, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
		return usageError{fmt.Errorf("%s needs a subcommand", use)}
	}}
	cmd.AddCommand(commands...)
	return cmd
}

func (a *app) jobs() *cobra.Command {
	return group("jobs", "List, show, cancel and retry jobs", "  assay jobs list",
		&cobra.Command{
			Use: "list", Short: "List the jobs, newest first", Example: "  assay jobs list --json", Args: cobra.NoArgs,
			RunE: a.calling(embedded.Read, func(c call) error {
				list, err := c.ListJobs(c.ctx, &assayv1.ListJobsRequest{})
				if err != nil {
					return err
				}
				return table(a, list.GetJobs(), "JOB\tSUBMITTED\tSTATE", func(w io.Writer, j *assayv1.Job) {
					fmt.Fprintf(w, "%s\t%s\t%s%s\n", j.GetId(), words.When(j.GetSubmitted()), j.GetState(), summary.AtStage(j))
				})
			}),
		},
		&cobra.Command{
			Use: "show ID...", Short: "Show jobs' stages and failed tasks", Example: "  assay jobs show scan-3f9a1c0b7e52", Args: cobra.MinimumNArgs(1),
			RunE: a.calling(embedded.Read, func(c call) error {
				return each(a, c.args, func(id string) (*assayv1.Job, error) { return c.GetJob(c.ctx, &assayv1.GetJobRequest{Id: id}) }, a.showJob)
			}),
		},
		&cobra.Command{
			Use: "backlog", Short: "Show the work that waits for each role", Example: "  assay jobs backlog", Args: cobra.NoArgs,
			RunE: a.calling(embedded.Read, func(c call) error {
				o, err := c.GetOperations(c.ctx, &assayv1.GetOperationsRequest{})
				if err != nil {
					return err
				}
				if len(o.GetBacklogs()) == 0 {
					fmt.Fprintln(a.stderr, "No process is running jobs on this data folder.")
				}
				return table(a, o.GetBacklogs(), "ROLE\tTASKS\tWORKERS", showBacklog)
			}),
		},
		&cobra.Command{
			Use: "cancel ID...", Short: "Stop jobs, keeping their finished tasks", Example: "  assay jobs cancel scan-3f9a1c0b7e52", Args: cobra.MinimumNArgs(1),
			RunE: a.calling(embedded.Read, func(c call) error {
				return each(a, c.args, func(id string) (*assayv1.Job, error) { return c.CancelJob(c.ctx, &assayv1.JobRequest{Id: id}) }, a.showJob)
			}),
		},
		detachable(&cobra.Command{
			Use: "retry ID", Short: "Run what a job left undone", Example: "  assay jobs retry scan-3f9a1c0b7e52", Args: cobra.ExactArgs(1),
			RunE: a.submitting(func(c call) error {
				job, err := c.RetryJob(c.ctx, &assayv1.JobRequest{Id: c.args[0]})
				return a.finish(c, job, err)
			}),
		}))
}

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
