package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/assay-btc/assay/internal/embedded"
	"github.com/assay-btc/assay/internal/summary"
	"github.com/assay-btc/assay/internal/words"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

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
