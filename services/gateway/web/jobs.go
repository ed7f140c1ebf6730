package web

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/assay-btc/assay/internal/catalog"
	"github.com/assay-btc/assay/internal/rpc"
	"github.com/assay-btc/assay/internal/summary"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

func (a *app) jobRoutes() {
	a.page("GET /jobs/{id}", "job", func(r *request) (page, error) {
		j, err := loadJob(r)
		return operatePage("Job "+j.GetId(), j), err
	})
	a.panel("GET /panel/jobs/{id}", "job-progress", func(r *request) (any, error) { return loadJob(r) })
	a.action("POST /jobs/{id}/cancel", func(r *request) (string, error) {
		return toJob(r.api.CancelJob(r.ctx, &assayv1.JobRequest{Id: r.PathValue("id")}))
	})
	a.action("POST /jobs/{id}/retry", func(r *request) (string, error) {
		return toJob(r.api.RetryJob(r.ctx, &assayv1.JobRequest{Id: r.PathValue("id")}))
	})
}

// toJob takes the answer to a submission, and gives the job's page.
func toJob(job *assayv1.Job, err error) (string, error) {
	return "/jobs/" + url.PathEscape(job.GetId()), err
}

type jobView struct {
	*assayv1.Job
	Operator bool
}

func loadJob(r *request) (jobView, error) {
	job, err := r.api.GetJob(r.ctx, &assayv1.GetJobRequest{Id: r.PathValue("id")})
	return jobView{job, r.may(rpc.Operator)}, err
}

func (j jobView) Unfinished() bool { return catalog.Unfinished(j.Job) }

// Ending leaves out a follower. A list that stayed live for it would add to the audit log without end.
func (j jobView) Ending() bool { return j.Unfinished() && !j.GetScan().GetFollow() }

func (j jobView) AtStage() string { return summary.AtStage(j.Job) }

// Tone is the class of its state's tag.
func (j jobView) Tone() string {
	return cmp.Or(map[string]string{catalog.Done: "good", catalog.Failed: "bad", catalog.Running: "service", catalog.Queued: "service"}[j.GetState()], "warn")
}

// Subject says what the job is of. Only operators are shown the server's paths.
func (j jobView) Subject() string {
	switch r := j.GetRequest().(type) {
	case *assayv1.Job_Replay:
		return "shard " + strings.ReplaceAll(strings.Trim(fmt.Sprint(r.Replay.Shards()), "[]"), " ", ", ")
	case *assayv1.Job_Train:
		return r.Train.GetName()
	case *assayv1.Job_Study:
		return r.Study.GetKind()
	}
	if path := cmp.Or(j.GetScan().GetSource(), j.GetBackup().GetBackup(), j.GetRestore().GetBackup()); j.Operator && path != "" {
		return path
	}
	return cmp.Or(j.GetScore().GetModel(), j.GetExplain().GetModel())
}

const jobsShown = 10

type workView struct {
	Jobs     []jobView
	Backlogs []*assayv1.Backlog
	Live     bool
	// More is the URL of a longer list, and Self that of this one.
	More, Self string
}

func loadWork(r *request) (any, error) {
	more, err := r.number("jobs")
	if err != nil {
		return nil, err
	}
	list, err := r.api.ListJobs(r.ctx, &assayv1.ListJobsRequest{})
	if err != nil {
		return nil, err
	}
	o, err := r.api.GetOperations(r.ctx, &assayv1.GetOperationsRequest{})
	v := workView{Backlogs: o.GetBacklogs(), Self: r.with()}
	var ended []jobView
	for _, job := range list.GetJobs() {
		if j := (jobView{job, r.may(rpc.Operator)}); j.Unfinished() {
			v.Jobs = append(v.Jobs, j)
		} else {
			ended = append(ended, j)
		}
	}
	v.Live = slices.ContainsFunc(v.Jobs, jobView.Ending)
	if shown := max(more, jobsShown); len(ended) > shown {
		ended, v.More = ended[:shown], r.with("jobs", fmt.Sprint(shown+5*jobsShown))
	}
	v.Jobs = append(v.Jobs, ended...)
	return v, err
}
