package harness

// Job is what the jobs commands and --detach print.
type Job struct {
	ID, Kind, State, Error string
	Warnings, Notes        []string
	Stages                 []Stage
}

// Stage is part of a Job.
type Stage struct {
	Name     string
	Tasks    int
	Done     int `json:"tasks_done"`
	Kept     int `json:"tasks_kept"`
	Failures []struct {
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

// Shard is a line of shards list and shards verify.
type Shard struct {
	Shard, Segments, Partitions int
	State                       string
	Problems                    []string
}
