package cli

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/assay-btc/assay/internal/catalog"
	"github.com/assay-btc/assay/internal/datadir"
	"github.com/assay-btc/assay/internal/embedded"
	"github.com/assay-btc/assay/internal/progress"
	"github.com/assay-btc/assay/internal/summary"
	"github.com/assay-btc/assay/internal/words"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

const (
	trackEveryMs = 200
	// serverPatience outlasts the restart of a gateway or of a NATS node.
	serverPatience = 2 * time.Minute
)

// detachable gives a command that submits a job its --detach flag.
func detachable(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().Bool("detach", false, "print the job and exit, leaving it to a server")
	return cmd
}

func detached(flags *pflag.FlagSet) bool {
	detach, _ := flags.GetBool("detach")
	return detach
}

// submitting makes the body of a subcommand that submits a job.
func (a *app) submitting(run func(call) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		if detached(cmd.Flags()) { // this process will not be there to run it
			return a.calling(embedded.Read, run)(cmd, args)
		}
		if follow, _ := cmd.Flags().GetBool("follow"); follow || len(args) > 0 && cmd.Name() == "retry" && strings.HasPrefix(args[0], "follow-") {
			return a.calling(embedded.Host, run)(cmd, args) // it will not end, so others cannot wait for it
		}
		return a.calling(embedded.Work, run)(cmd, args)
	}
}

// await takes the answer to a submission, and returns the job once it is done.
// With --detach it prints the job and returns nil.
func (a *app) await(c call, job *assayv1.Job, err error) (*assayv1.Job, error) {
	detach := detached(c.flags)
	switch {
	case detach && a.server == "" && (status.Code(err) == codes.Unavailable || errors.Is(err, datadir.ErrEmpty)):
		return nil, errors.New("--detach leaves the job to a server; start `assay serve` on this data folder, or name one with --server")
	case err != nil:
		return nil, asUsage(err)
	case detach:
		return nil, printer(a, a.showJob)(job)
	}
	if job.GetScan().GetFollow() {
		return nil, a.follow(c, job)
	}
	if job, err = a.track(c, job, nil); err != nil {
		return nil, err
	}
	return job, nil
}

// finish is await for a command that prints the job itself.
func (a *app) finish(c call, job *assayv1.Job, err error) error {
	if job, err = a.await(c, job, err); job == nil {
		return err
	}
	return printer(a, a.showJob)(job)
}

var errStopped = errors.New("stopped; run the same command to go on from here")

// track shows a job's progress until it ends, and fails unless it is done.
// It gives each reading of the record to seen, which may be nil.
func (a *app) track(c call, job *assayv1.Job, seen func(*assayv1.Job, *progress.Display) error) (*assayv1.Job, error) {
	display := progress.New(a.stderr)
	defer display.Close()
	said := map[string]bool{}
	say := func(line string) {
		if !said[line] {
			said[line] = true
			display.Note(words.Plain(line))
		}
	}
	for id, heard := job.GetId(), time.Now(); ; {
		for _, warning := range job.GetWarnings() {
			say("Warning: " + warning)
		}
		for _, s := range job.GetStages() {
			if s.GetTasksKept() > 0 {
				say(fmt.Sprintf("Resuming %s: %d of %s already done.", s.GetName(), s.GetTasksKept(), words.Counted(s.GetTasks(), "task")))
			}
			if failures := s.GetFailures(); len(failures) > 0 && catalog.Unfinished(job) {
				say(fmt.Sprintf("A task of %s failed; the others go on: %s", s.GetName(), failures[0].GetError()))
			}
		}
		if !catalog.Unfinished(job) {
			return job, outcome(job)
		}
		if seen != nil {
			if err := seen(job, display); err != nil && c.ctx.Err() == nil {
				return nil, err
			}
		}
		if s := summary.Stage(job); s != nil && (job.Height == nil || s.GetTasks() > 1) {
			display.Update(s.GetName(), s.GetDone(), s.GetTotal(), s.GetUnit())
		}
		switch latest, err := c.GetJob(c.ctx, &assayv1.GetJobRequest{Id: id, WaitMs: trackEveryMs}); {
		case c.ctx.Err() != nil && a.server != "":
			return nil, fmt.Errorf("the job goes on; `%s` stops it", a.command("jobs cancel "+id))
		case c.ctx.Err() != nil:
			return nil, errStopped
		case err == nil:
			job, heard = latest, time.Now()
		case a.server == "" || status.Code(err) == codes.Unauthenticated || time.Since(heard) > serverPatience:
			return nil, err
		default:
			say("The server cannot say how the job is doing; trying again.")
			time.Sleep(trackEveryMs * time.Millisecond)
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
		if job.Error != nil {
			return fmt.Errorf("job %s was %s: %s", job.GetId(), job.GetState(), job.GetError())
		}
		return fmt.Errorf("job %s was %s; run the same command to go on from there", job.GetId(), job.GetState())
	}
}
