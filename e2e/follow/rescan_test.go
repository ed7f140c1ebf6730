package follow

import (
	"os"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/craft"
	"github.com/assay-btc/assay/e2e/harness"
)

func TestAFollowerGoesOnDuringARescan(t *testing.T) {
	t.Parallel()
	n, a := craft.NewNode(t, 400), harness.New(t)
	_, job := a.Follow(n.Dir)
	// A rescan may be over before a block gets in. The next one then has twice the tasks.
	for overtaken := false; ; n.Grow(0, len(n.Best)) {
		require.Less(t, len(n.Best), 5000, "no block was added to the old graph")
		a.AwaitTip(job, n.Tip())
		before := a.Status().Shards
		rescan := a.Detach("scan", n.Dir, "--rescan", "--range-size", "1", "--shards", strconv.Itoa(before%2+1), "--set", "mixer.min_length=40").ID
		a.AwaitJob(rescan, func(j harness.Job) bool { return j.Stage("parse").Tasks > 0 })
		for range 3 {
			n.Grow(2, 3)
			a.AwaitTip(job, n.Tip())
			overtaken = overtaken || a.Status().Shards == before
		}
		ended := a.AwaitJob(rescan, func(j harness.Job) bool {
			require.Equal(t, n.Tip(), a.Status().Tip, "the tip never goes back")
			return j.State != "running"
		})
		require.Equal(t, "done", ended.State, ended.Error)
		require.NotEqual(t, before, a.Status().Shards)
		if overtaken {
			break
		}
	}

	n.Grow(0, 1)
	a.AwaitTip(job, n.Tip())
	require.Equal(t, harness.Fresh(t, n.Dir, "--set", "mixer.min_length=40"), a.Answer())
	a.OK("shards", "verify")
}

func TestAFailedRescanKeepsItsWorkWhileBlocksArrive(t *testing.T) {
	t.Parallel()
	n, a := craft.NewNode(t, 60), harness.New(t)
	_, job := a.Follow(n.Dir)
	// The rescan has a copy of the chain, with a bit flipped in the last block.
	other := craft.NewNode(t, 60)
	flip := func() {
		data, err := os.ReadFile(other.Path("blk00001.dat"))
		require.NoError(t, err)
		data[len(data)-1] ^= 1
		require.NoError(t, os.WriteFile(other.Path("blk00001.dat"), data, 0o600))
	}
	flip()
	rescan := a.Detach("scan", other.Dir, "--rescan", "--range-size", "5KB", "--shards", "3").ID
	a.AwaitJob(rescan, func(j harness.Job) bool { return j.State == "failed" })
	for range 5 {
		n.Grow(1, 2)
		a.AwaitTip(job, n.Tip())
	}
	flip()
	require.Positive(t, harness.One[harness.Job](a, "jobs", "retry", rescan).Stage("parse").Kept)
	require.Equal(t, 3, a.Status().Shards)
	require.Equal(t, harness.Fresh(t, n.Dir), a.Answer())
	a.OK("shards", "verify")
}
