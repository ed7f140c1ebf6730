package cluster

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"google.golang.org/grpc"

	"github.com/assay-btc/assay/e2e/harness"
	"github.com/assay-btc/assay/internal/rpc"
	"github.com/assay-btc/assay/internal/simulate"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/parser/source/sourcetest"
)

// patience is how long a wait may take on a busy machine before it counts as hung.
const patience = 4 * time.Minute

// grace is how long a process has to stop.
const grace = 10 * time.Second

// rig is a cluster whose source "chain" is simulated, with the embedded scan's answer.
type rig struct {
	*Cluster
	t      *testing.T
	source string
	want   harness.Answer
	// rescans makes each a job of its own.
	rescans *int
	web     *http.Client
}

func newRig(t *testing.T, o Options) rig {
	source, _ := harness.Simulate(t, simulate.Options{Seed: 3, FileSize: 512 << 10})
	return rigOn(t, source, o)
}

// blocks writes a chain with few transactions.
func blocks(t *testing.T, height int) (source string) {
	folder := sourcetest.NewFolder(t, 0)
	folder.Add(0, sourcetest.Chain(height, 1)...)
	return folder.Dir
}

func rigOn(t *testing.T, source string, o Options) rig {
	o.Sources = map[string]string{"chain": source}
	return rig{Cluster: Start(t, o), t: t, source: source, want: harness.Fresh(t, source), rescans: new(int)}
}

// step runs a subtest, and ends the test if that leaves the cluster in doubt.
func (r rig) step(name string, run func(r rig, a *harness.Assay)) {
	if t := r.t; !t.Run(name, func(sub *testing.T) { r.t = sub; run(r, r.In(sub)) }) {
		t.FailNow()
	}
}

// rescan is the command of a new job, of about 40 ranges.
func (r rig) rescan(flags ...string) []string {
	*r.rescans++
	return append([]string{"scan", "chain", "--rescan", "--range-size", fmt.Sprint(50_000 + *r.rescans)}, flags...)
}

func (r rig) dial(p *Process, token string) *grpc.ClientConn {
	conn, err := rpc.Dial(p.Address, token, rpc.TLSFiles{CA: r.CA}, 1)
	require.NoError(r.t, err)
	r.t.Cleanup(func() { conn.Close() })
	return conn
}

func (r rig) api() assayv1.GatewayServiceClient {
	return assayv1.NewGatewayServiceClient(r.dial(r.Gateway, r.Tokens["operator"]))
}

func (r rig) until(what string, holds func() bool) {
	r.t.Helper()
	for end := time.Now().Add(patience); !holds(); time.Sleep(10 * time.Millisecond) {
		require.True(r.t, time.Now().Before(end), "waited in vain until %s", what)
	}
}

// ended waits for a job to end in a state.
func (r rig) ended(id, state string) harness.Job {
	r.t.Helper()
	api := r.api()
	r.until("the job ends", func() bool {
		job, _ := api.GetJob(r.t.Context(), &assayv1.GetJobRequest{Id: id, WaitMs: 1000})
		return job != nil && job.GetState() != "queued" && job.GetState() != "running"
	})
	job := r.In(r.t).Job(id)
	require.Equal(r.t, state, job.State, "%+v", job)
	return job
}

// right waits for a job to be done, and checks the graph and every page of it.
func (r rig) right(id string) harness.Job {
	r.t.Helper()
	job := r.ended(id, "done")
	require.Equal(r.t, r.want, r.In(r.t).Answer())
	r.In(r.t).OK("shards", "verify")
	return job
}

// logged lists a job's tasks that any worker has logged a message about.
func (r rig) logged(job, message, stage string) (tasks []string) {
	for _, p := range r.Processes {
		for _, e := range p.Events(job) {
			if e.Msg == message && (stage == "" || e.Stage() == stage) {
				tasks = append(tasks, e.Task)
			}
		}
	}
	return tasks
}

// reach waits until a job has begun a stage.
func (r rig) reach(job, stage string) {
	r.t.Helper()
	r.until("a task of "+stage+" starts", func() bool { return len(r.logged(job, "task started", stage)) > 0 })
}

// holding lists the tasks that a worker has started and not ended.
func holding(p *Process, job string) (tasks []string) {
	for _, e := range p.Events(job) {
		if tasks = slices.DeleteFunc(tasks, func(task string) bool { return task == e.Task }); e.Msg == "task started" && e.Stage() != "plan" {
			tasks = append(tasks, e.Task)
		}
	}
	return tasks
}

// midTask starts a rescan, and returns when a worker has tasks of a stage that
// it cannot finish until thaw, since a shard is frozen.
func (r rig) midTask(p *Process, stage string) (job string, thaw func()) {
	r.t.Helper()
	thaw = func() { r.Shards[0].Signal(syscall.SIGCONT) }
	for range 5 {
		job = r.In(r.t).Detach(r.rescan()...).ID
		r.reach(job, stage)
		r.Shards[0].Signal(syscall.SIGSTOP)
		var held []string
		for range 10 {
			before := held
			time.Sleep(200 * time.Millisecond)
			if held = holding(p, job); len(held) > 0 && slices.Equal(held, before) && strings.Contains(held[0], stage) {
				return job, thaw
			}
		}
		thaw() // on a busy machine the stage can end first
		r.ended(job, "done")
	}
	r.t.Fatal("the worker was never caught in ", stage)
	return "", nil
}
