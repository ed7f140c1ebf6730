package workflows

import (
	"context"
	"slices"

	"github.com/assay-btc/assay/internal/catalog"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// keepTip gives a follower's new record the tip of its last run, if that was
// interrupted and no other job has had its way with the graph since. The
// follower then goes on as if it had never stopped, with no second first scan.
func (j *Jobs) keepTip(ctx context.Context, id string, record *assayv1.Job) error {
	jobs, err := j.Catalog.Jobs(ctx)
	at := slices.IndexFunc(jobs, func(job *assayv1.Job) bool { return job.GetId() == id })
	if err != nil || at < 0 || jobs[at].GetState() != catalog.Interrupted {
		return err
	}
	last := jobs[at]
	if !slices.ContainsFunc(jobs, func(job *assayv1.Job) bool {
		return job != last && job.GetKind() != kindBackup && job.GetSubmitted() >= last.GetEnded()
	}) {
		record.Height, record.Tip = last.Height, last.Tip
	}
	return nil
}

// replaceFollowers ends those that came before a follower, since two would undo
// each other's reorgs. It is for one whose first scan is done: a mistyped
// command must not stop the alerts.
func (j *Jobs) replaceFollowers(ctx context.Context, by *assayv1.Job) error {
	others, err := followers(ctx, j.Catalog, by.GetId())
	for _, other := range others {
		if err == nil && (other.Height != nil || other.GetSubmitted() <= by.GetSubmitted()) {
			err = j.end(ctx, other.GetId(), Outcome{catalog.Cancelled, "job " + by.GetId() + " follows in its place"})
		}
	}
	return err
}

// followers lists the unfinished ones, but for one job.
func followers(ctx context.Context, c *catalog.Catalog, but string) ([]*assayv1.Job, error) {
	jobs, err := c.Jobs(ctx)
	return slices.DeleteFunc(jobs, func(job *assayv1.Job) bool {
		return job.GetKind() != kindFollow || job.GetId() == but || !catalog.Unfinished(job)
	}), err
}
