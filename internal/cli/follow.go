package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/assay-btc/assay/internal/catalog"
	"github.com/assay-btc/assay/internal/progress"
	"github.com/assay-btc/assay/internal/words"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// follow prints the graph's status each time a follower reaches a new tip,
// until the job or this command is stopped.
func (a *app) follow(c call, job *assayv1.Job) error {
	var tip, stalled string
	show := printer(a, func(w io.Writer, s *assayv1.Status) {
		fmt.Fprintf(w, "%d  %s  %s\n", s.GetHeight(), s.GetTip(), words.When(s.GetTipTime()))
	})
	seen := func(j *assayv1.Job, display *progress.Display) error {
		if j.GetStalled() != stalled {
			if stalled = j.GetStalled(); stalled != "" {
				display.Note("Cannot follow for now, and trying again: " + words.Plain(stalled))
			} else {
				display.Note("Following again.")
			}
		}
		if j.GetTip() == tip {
			return nil
		}
		s, err := c.GetStatus(c.ctx, &assayv1.GetStatusRequest{})
		if err != nil {
			return nil //nolint:nilerr // the next reading asks again, and says if the server is away
		}
		if display.Clear(); tip == "" {
			display.Note(fmt.Sprintf("Following %s, as job %s.", words.Plain(s.GetSource()), j.GetId()))
		}
		tip, s.Job = j.GetTip(), nil
		return errors.Join(show(s), a.out.Flush())
	}
	for {
		last, err := a.track(c, job, seen)
		switch {
		case errors.Is(err, errStopped) && tip != "":
			return nil
		case last.GetState() != catalog.Interrupted || a.server != "":
			return err
		}
		// The command that had the data folder has ended, and this one has taken it over.
		if job, err = c.RetryJob(c.ctx, &assayv1.JobRequest{Id: job.GetId()}); err != nil {
			return err
		}
	}
}
