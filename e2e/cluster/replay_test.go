package cluster

import (
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/harness"
	"github.com/assay-btc/assay/e2e/oracle"
)

func TestReplayBackupAndRestore(t *testing.T) {
	t.Parallel()
	r := rigOn(t, blocks(t, 119), Options{})
	var scan harness.Job
	for _, to := range []int{29, 59, 90, 119} { // the last also compacts
		scan = r.ended(r.Detach("scan", "chain", "--to", fmt.Sprint(to), "--range-size", "5KB").ID, "done")
	}
	r.keepHistory("scan", scan.ID)
	r.right(scan.ID)
	r.Scan("chain", "--rescan", "--range-size", "1")
	query := []string{"block", "0", "1", "2"}

	r.step("a shard is down", func(r rig, a *harness.Assay) {
		r.Shards[1].Kill()
		require.Equal(r.t, "unreachable", harness.Lines[harness.Shard](a, "shards", "list")[1].State)
		a.Run("shards", "verify").Expect(r.t, 1, "shard 1 is unreachable")
		r.Shards[1].Restart()
		r.until("the gateway sees it", func() bool { return a.Run("shards", "verify").Code == 0 })
	})
	r.step("a running shard loses its folder", func(r rig, a *harness.Assay) {
		require.NoError(r.t, os.RemoveAll(r.Shards[0].Dir))
		a.Run(query...).Expect(r.t, 1, "shard 0", "shards replay 0")
		a.Run("shards", "verify").Expect(r.t, 1, "shard 0 is damaged")

		job := a.Detach("shards", "replay", "0").ID
		r.reach(job, "parse")
		r.Orchestrator.Kill()
		require.Equal(r.t, "replaying", harness.Lines[harness.Shard](a, "shards", "list")[0].State)
		a.Run(query...).Expect(r.t, 1, "shard 0")
		r.Orchestrator.Restart()
		r.right(job)
		r.keepHistory("replay", job)
	})
	r.step("a backup stands in for the source", func(r rig, a *harness.Assay) {
		chain := oracle.Read(r.t, r.source)
		r.keepHistory("backup", harness.One[harness.Job](a, "backup", "nightly", "--shards").ID)
		require.NoError(r.t, os.RemoveAll(r.source))
		for _, shard := range r.Shards {
			require.NoError(r.t, os.RemoveAll(shard.Dir))
		}
		r.keepHistory("restore", r.right(a.Detach("restore", "nightly").ID).ID)
		oracle.Compare(a, chain, oracle.Window{})
	})
}
