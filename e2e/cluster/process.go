package cluster

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/assay-btc/assay/e2e/backends"
)

// Process is one role of a Cluster.
type Process struct {
	*backends.Server
	Role, Address string
	// Dir is a shard's folder.
	Dir string

	starts int
}

// Add starts one more process of a role, "gateway" or a worker's, and waits until it is ready.
func (c *Cluster) Add(role string, flags ...string) *Process {
	p := c.launch(role, backends.Address(c.TB), flags...)
	p.awaitReady()
	return p
}

func (c *Cluster) launch(role, address string, flags ...string) *Process {
	command := []string{c.binary, "worker", role}
	if role == "gateway" {
		command = []string{c.binary, "serve"}
	}
	server := backends.RunIn(c.TB, c.TB.TempDir(), c.env, slices.Concat(command, []string{"--listen", address}, flags)...)
	c.Processes = append(c.Processes, &Process{Server: server, Role: role, Address: address, starts: 1})
	return c.Processes[len(c.Processes)-1]
}

// Restart kills the process if it runs, and starts it again as it was.
func (p *Process) Restart() {
	p.Kill()
	p.Revive()
	p.starts++
	p.awaitReady()
}

func (p *Process) awaitReady() {
	p.Await(func() error {
		if strings.Count(p.Log(), `"msg":"ready"`) < p.starts {
			return errors.New("it has not logged that it is ready")
		}
		return nil
	})
}

// Event is a worker's line about a task, which is BUILD.STAGE.NUMBER.
type Event struct {
	Msg, Job, Task string
	Try            int
}

// Stage is the task's.
func (e Event) Stage() string { return strings.Split(e.Task, ".")[1] }

// Events lists what the process has logged about a job's tasks.
func (p *Process) Events(job string) (events []Event) {
	for line := range strings.Lines(p.Log()) {
		var e Event
		if strings.Contains(line, job) && json.Unmarshal([]byte(line), &e) == nil && e.Task != "" {
			events = append(events, e)
		}
	}
	return events
}
