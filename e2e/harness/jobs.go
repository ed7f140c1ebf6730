package harness

import (
	"regexp"
	"time"

	"github.com/stretchr/testify/require"
)

// Job is what the jobs commands and --detach print.
type Job struct {
	ID, Kind, State, Error string
	Tip, Stalled, Model    string
	Warnings, Notes        []string
	Stages                 []Stage
}

// Stage is part of a Job.
type Stage struct {
	Name, Unit string
	Tasks      int
	Done       int `json:"tasks_done"`
	Kept       int `json:"tasks_kept"`
	Units      int `json:"done"`
	Failures   []struct {
		Task, Tries int
		Error       string
	}
}

// Stage finds a stage, which is empty if the job has not reached it.
func (j Job) Stage(name string) Stage {
	for _, s := range j.Stages {
		if s.Name == name {
			return s
		}
	}
	return Stage{}
}

// Detach submits a job and leaves it to the server.
func (a *Assay) Detach(args ...string) Job {
	a.TB.Helper()
	return One[Job](a, append(args[:len(args):len(args)], "--detach")...)
}

// Job reads a job's record.
func (a *Assay) Job(id string) Job {
	a.TB.Helper()
	return One[Job](a, "jobs", "show", id)
}

// Follow starts a follower, and returns once it has caught up.
func (a *Assay) Follow(source string, flags ...string) (p *Process, job string) {
	a.TB.Helper()
	p = a.Start(append([]string{"scan", source, "--follow"}, flags...)...)
	require.True(a.TB, p.Await(", as job ", 1), p.Stderr())
	return p, followerID.FindString(p.Stderr())
}

var followerID = regexp.MustCompile(`follow-\w+`)

// AwaitJob waits until a job's record passes a test.
func (a *Assay) AwaitJob(id string, holds func(Job) bool) Job {
	a.TB.Helper()
	// Each look starts a process, so a long wait takes fewer of them.
	for start := time.Now(); ; time.Sleep(min(30*time.Millisecond+time.Since(start)/8, time.Second)) {
		job := a.Job(id)
		if holds(job) {
			return job
		}
		require.True(a.TB, time.Since(start) < patience/2, "waited in vain, with the job at %+v", job)
	}
}

// AwaitTip waits until a follower has reached a block, and raised its alerts.
func (a *Assay) AwaitTip(id, hash string) {
	a.TB.Helper()
	a.AwaitJob(id, func(j Job) bool { return j.Tip == hash })
}

// Shard is a line of shards list and shards verify.
type Shard struct {
	Shard, Segments, Partitions int
	State                       string
	Problems                    []string
}
