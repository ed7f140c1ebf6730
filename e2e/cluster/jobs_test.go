package cluster

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/client"
	"golang.org/x/sync/errgroup"

	"github.com/assay-btc/assay/e2e/harness"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

func generations(t *testing.T, shard *Process) int {
	found, err := filepath.Glob(filepath.Join(shard.Dir, "graphs", "*"))
	require.NoError(t, err)
	return len(found)
}

func TestJobs(t *testing.T) {
	t.Parallel()
	r := newRig(t, Options{Env: []string{"ASSAY_TRIES=3", "ASSAY_SLOTS=1", "ASSAY_RATE_LIMIT=0"}})
	r.step("equal scans are one job, and others queue", func(r rig, a *harness.Assay) {
		first, thaw := r.midTask(r.Parsers[0], "parse")
		*r.rescans--
		require.Equal(r.t, first, a.Detach(r.rescan()...).ID)
		second, third := a.Detach(r.rescan()...).ID, a.Detach(r.rescan()...).ID
		var states []string
		for _, job := range harness.Lines[harness.Job](a, "jobs", "list") {
			if job.State != "done" {
				states = append(states, job.State)
			}
		}
		require.ElementsMatch(r.t, []string{"running", "queued", "queued"}, states)
		require.Equal(r.t, "cancelled", harness.One[harness.Job](a, "jobs", "cancel", third).State)
		require.Equal(r.t, first, a.Status().Job.ID)
		thaw()
		r.right(second)
		r.ended(first, "done")
		require.Empty(r.t, r.logged(third, "task started", ""))
	})
	r.step("cancel keeps the finished tasks", func(r rig, a *harness.Assay) {
		job, thaw := r.midTask(r.Graphers[0], "link")
		cancelled := harness.One[harness.Job](a, "jobs", "cancel", job)
		thaw()
		require.Equal(r.t, "cancelled", cancelled.State)
		r.keepHistory("scan-cancelled", job)
		require.Equal(r.t, r.want, a.Answer())
		a.Run("jobs", "retry", job).Expect(r.t, 0, "Resuming parse")
		require.Len(r.t, r.logged(job, "task started", "parse"), r.right(job).Stage("parse").Tasks)
	})
	r.step("a failing task is parked, and retried alone", func(r rig, a *harness.Assay) {
		job, thaw := r.midTask(r.Parsers[0], "parse")
		r.Shards[1].Kill()
		thaw()
		parse := r.ended(job, "failed").Stage("parse")
		require.Equal(r.t, parse.Tasks, parse.Done+len(parse.Failures))
		require.Greater(r.t, parse.Done, parse.Tasks/2, "the others finish")
		for _, f := range parse.Failures {
			require.Equal(r.t, 3, f.Tries)
			require.Contains(r.t, f.Error, "shard 1")
		}
		require.Contains(r.t, a.OK("jobs", "show", job).Stdout, "parked at try 3: shard 1")

		parked, done := r.logged(job, "task parked", "parse"), r.logged(job, "task done", "parse")
		r.Shards[1].Restart()
		a.OK("jobs", "retry", job)
		require.ElementsMatch(r.t, slices.Concat(done, parked), r.logged(job, "task done", "parse"), "each task is done once")
		require.Empty(r.t, r.right(job).Stage("parse").Failures)
	})
	r.step("a rescan switches at once under queries", rescanUnderQueries)
	r.step("a job does not join its earlier run", earlierRunLeftOpen)
	r.step("addresses in the wrong order destroy nothing", func(r rig, a *harness.Assay) {
		require.Zero(r.t, r.Orchestrator.Stop(grace))
		wrong := r.Add("orchestrator", "--shard-addrs", strings.Join([]string{r.Shards[1].Address, r.Shards[0].Address, r.Shards[2].Address}, ","))
		for _, command := range [][]string{r.rescan(), {"shards", "replay", "0"}} {
			job := a.Detach(command...).ID
			r.until("the job says why it waits", func() bool { return strings.Contains(strings.Join(a.Job(job).Warnings, ""), "in order of shard") })
			a.OK("jobs", "cancel", job)
			a.OK("shards", "verify")
		}
		wrong.Kill()
		require.Equal(r.t, r.want, a.Answer())
	})
}

func rescanUnderQueries(r rig, a *harness.Assay) {
	a.Scan("chain", "--rescan", "--to", "400", "--range-size", "50KB")
	api, ctx := r.api(), r.t.Context()
	miner := harness.One[harness.Tx](a, "tx", harness.One[harness.Block](a, "block", "300").Txids[0]).Outputs[0].Address
	ask := func() (string, error) {
		answer, err := api.GetAddress(ctx, &assayv1.GetAddressRequest{Address: miner, Limit: new(int32(1000))})
		return answer.String(), err
	}
	before, err := ask()
	require.NoError(r.t, err)
	a.Run("scan", "chain", "--rescan", "--shards", "4").Expect(r.t, 2, "has 3 shards")

	var readers errgroup.Group
	answers, stop := make([][]string, 2), make(chan struct{})
	for i := range answers {
		readers.Go(func() error {
			for {
				answer, err := ask()
				if answers[i] = slices.Compact(append(answers[i], answer)); err != nil {
					return err
				}
				select {
				case <-stop:
					return nil
				default:
				}
			}
		})
	}
	r.right(a.Detach(r.rescan("--shards", "2")...).ID)
	close(stop)
	require.NoError(r.t, readers.Wait())
	after, err := ask()
	require.NoError(r.t, err)
	require.Equal(r.t, [][]string{{before, after}, {before, after}}, answers)
	require.Equal(r.t, []int{1, 1, 0}, []int{generations(r.t, r.Shards[0]), generations(r.t, r.Shards[1]), generations(r.t, r.Shards[2])})
	require.NoDirExists(r.t, filepath.Join(r.Shards[0].Dir, "builds"))
}

// A process that stops just after a job has recorded its end leaves the workflow open, and the
// record may be lost since. A workflow that no worker takes stands for that one here.
func earlierRunLeftOpen(r rig, a *harness.Assay) {
	ctx, temporal := r.t.Context(), r.temporal()
	records, err := r.jetStream().KeyValue(ctx, "assay-catalog")
	require.NoError(r.t, err)
	id := harness.One[harness.Job](a, "backup", "again").ID
	for _, lost := range []bool{false, true} {
		require.NoError(r.t, temporal.GetWorkflow(ctx, id, "").Get(ctx, nil))
		earlier, err := temporal.ExecuteWorkflow(ctx, client.StartWorkflowOptions{ID: id, TaskQueue: "nobody"}, "Backup")
		require.NoError(r.t, err)
		if lost {
			require.NoError(r.t, records.Purge(ctx, "job."+id))
		}
		require.Equal(r.t, id, a.Detach("backup", "again").ID)
		run, err := temporal.DescribeWorkflowExecution(ctx, id, earlier.GetRunID())
		require.NoError(r.t, err)
		require.Equal(r.t, enums.WORKFLOW_EXECUTION_STATUS_TERMINATED, run.GetWorkflowExecutionInfo().GetStatus())
		r.ended(id, "done")
	}
}
