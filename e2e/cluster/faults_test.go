package cluster

import (
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/backends"
	"github.com/assay-btc/assay/e2e/harness"
)

var impatient = []string{"ASSAY_TASK_DEADLINE=2s", "ASSAY_SLOTS=1"}

// midScan starts a rescan, and makes trouble while it is held up in a stage.
func (r rig) midScan(stage string, trouble func(job string)) harness.Job {
	worker := r.Graphers[0]
	if stage == "parse" {
		worker = r.Parsers[0]
	}
	job, thaw := r.midTask(worker, stage)
	trouble(job)
	thaw()
	return r.right(job)
}

func TestWorkersComeAndGo(t *testing.T) {
	t.Parallel()
	r := newRig(t, Options{Env: impatient})
	for stage, p := range map[string]*Process{"parse": r.Parsers[0], "link": r.Graphers[0]} {
		r.step("kill a "+p.Role, func(r rig, _ *harness.Assay) {
			var held []string
			job := r.midScan(stage, func(job string) { held = holding(p, job); p.Kill() })
			require.Subset(r.t, r.logged(job.ID, "task done", ""), held)
			p.Restart()
		})
	}
	r.step("freeze a worker past its deadline", func(r rig, _ *harness.Assay) {
		late := r.Parsers[0]
		job, thaw := r.midTask(late, "parse")
		late.Signal(syscall.SIGSTOP)
		held := holding(late, job)
		thaw()
		r.reach(job, "link")
		require.Subset(r.t, r.logged(job, "task done", ""), held, "another worker took over")
		late.Signal(syscall.SIGCONT)
		r.until("the late worker ends its tasks", func() bool { return len(holding(late, job)) == 0 })
		r.right(job)
	})
	r.step("wake a worker after the scan", func(r rig, _ *harness.Assay) {
		late := r.Graphers[0]
		job := r.midScan("link", func(string) { late.Signal(syscall.SIGSTOP) }).ID
		late.Signal(syscall.SIGCONT)
		r.until("the late worker ends its tasks", func() bool { return len(holding(late, job)) == 0 })
		r.right(job)
	})
	r.step("replace the workers", func(r rig, _ *harness.Assay) {
		var added []*Process
		job := r.midScan("parse", func(job string) {
			held := holding(r.Parsers[0], job)
			for _, p := range slices.Concat(r.Parsers, r.Graphers) {
				require.Zero(r.t, p.Stop(grace))
			}
			require.Subset(r.t, r.logged(job, "task handed back", ""), held)
			added = []*Process{r.Add("parser"), r.Add("grapher"), r.Add("grapher")}
		})
		for _, p := range added {
			require.NotEmpty(r.t, p.Events(job.ID))
		}
	})
}

func TestServicesDie(t *testing.T) {
	t.Parallel()
	r := newRig(t, Options{Env: impatient})
	r.step("a shard", func(r rig, _ *harness.Assay) {
		job := r.midScan("link", func(string) { r.Shards[0].Restart() })
		require.Len(r.t, slices.Compact(slices.Sorted(slices.Values(r.logged(job.ID, "task done", "parse")))), job.Stage("parse").Tasks, "no range is parsed again")
	})
	r.step("a shard with its disk", func(r rig, _ *harness.Assay) {
		job := r.midScan("link", func(string) {
			r.Shards[1].Kill()
			require.NoError(r.t, os.RemoveAll(r.Shards[1].Dir))
			r.Shards[1].Restart()
		})
		require.Contains(r.t, strings.Join(job.Warnings, "\n"), "starting the build again: shard 1")
		r.keepHistory("scan-restarted", job.ID)
	})
	r.step("the disk of a running shard", func(r rig, _ *harness.Assay) {
		r.midScan("link", func(string) { require.NoError(r.t, os.RemoveAll(r.Shards[0].Dir)) })
	})
	r.step("the orchestrator", func(r rig, _ *harness.Assay) {
		r.midScan("parse", func(string) { r.Orchestrator.Restart() })
	})
	r.step("the detector", func(r rig, a *harness.Assay) {
		r.Detector.Signal(syscall.SIGSTOP) // its poll is open, so Temporal gives it the activity
		job := a.Detach(r.rescan()...).ID
		r.reach(job, "cluster")
		r.Detector.Restart()
		r.right(job)
	})
	r.step("the gateway, under a command that waits", func(r rig, a *harness.Assay) {
		var waiting *harness.Process
		r.midScan("parse", func(job string) {
			waiting = a.Start("jobs", "retry", job)
			r.until("the command is following", func() bool { return strings.Contains(r.Gateway.Log(), `"RetryJob"`) })
			r.Gateway.Restart()
		})
		waiting.Wait().Expect(r.t, 0)
	})
}

func (r rig) jetStream() jetstream.JetStream {
	conn, err := nats.Connect(r.NATS.URL, nats.Token(r.NATS.Token))
	require.NoError(r.t, err)
	r.t.Cleanup(conn.Close)
	js, err := jetstream.New(conn, jetstream.WithDefaultTimeout(time.Minute))
	require.NoError(r.t, err)
	return js
}

func (r rig) leader(stream string) *backends.NATSNode {
	s, err := r.jetStream().Stream(r.t.Context(), stream)
	require.NoError(r.t, err)
	require.Equal(r.t, 3, s.CachedInfo().Config.Replicas)
	return r.NATS.Nodes[slices.IndexFunc(r.NATS.Nodes, func(n *backends.NATSNode) bool { return n.Name == s.CachedInfo().Cluster.Leader })]
}

func TestBackendsDie(t *testing.T) {
	t.Parallel()
	r := newRig(t, Options{Env: impatient})
	r.step("Temporal", func(r rig, _ *harness.Assay) {
		r.midScan("link", func(string) { r.Temporal.Restart() })
	})
	r.step("the operators' page", operatorsPage)
	for _, stream := range []string{"ASSAY_WORK", "KV_assay-tasks"} {
		r.step("the NATS node that leads "+stream, func(r rig, a *harness.Assay) {
			leader := r.leader(stream)
			r.midScan("parse", func(string) {
				leader.Kill()
				a.OK("jobs", "list") // a command rides the election out
			})
			leader.Restart()
		})
	}
	r.step("all of NATS", func(r rig, _ *harness.Assay) {
		r.midScan("link", func(string) {
			for _, node := range r.NATS.Nodes {
				node.Kill()
			}
			for _, node := range r.NATS.Nodes {
				node.Revive()
			}
		})
	})
}

func TestAShardsDiskFills(t *testing.T) {
	t.Parallel()
	dir, fill := harness.SmallDisk(t)
	r := newRig(t, Options{Data: map[int]string{0: dir}, Env: impatient})
	r.Scan("chain", "--to", "300")
	before := r.Answer()

	job, thaw := r.midTask(r.Parsers[0], "parse")
	free := fill(1 << 20)
	thaw()
	failed := r.ended(job, "failed")
	require.Contains(t, failed.Error, "shard 0: not enough disk space")
	require.Equal(t, before, r.Answer(), "the old graph is still served")

	free()
	r.Detach("jobs", "retry", job)
	require.Equal(t, failed.Stage("parse").Done, r.right(job).Stage("parse").Kept)
}
