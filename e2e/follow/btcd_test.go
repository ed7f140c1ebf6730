package follow

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/backends"
	"github.com/assay-btc/assay/e2e/harness"
)

// followed is a real node, whose every payment goes to a watched address, and Assay following it.
type followed struct {
	*backends.Btcd
	t       *testing.T
	assay   *harness.Assay
	process *harness.Process
	job     string
	watched string
	// paid has the height of each payment, or 0 once a reorg has dropped it.
	paid map[string]int
}

// pay spends three rewards at once, which joins their addresses into an entity.
func (f *followed) pay(blocks int) {
	f.paid[f.Pay(f.watched, int64(100_000+len(f.paid)), 3)] = f.Height() + 1
	f.Mine(blocks)
}

func (f *followed) reorg(depth int, keep bool) {
	for txid, height := range f.paid {
		if !keep && height > f.Height()-depth {
			f.paid[txid] = 0
		}
	}
	f.Reorg(depth, keep)
}

// check holds the graph against a fresh scan, and the alerts against the payments.
func (f *followed) check(after string) {
	f.t.Helper()
	f.assay.AwaitTip(f.job, f.Hash(f.Height()))
	require.Equal(f.t, harness.Fresh(f.t, f.Files()), f.assay.Answer(), after)

	type event struct {
		ID, Event, Txid string
		Height          int
		BlockHash       string `json:"block_hash"`
	}
	ids, raised, standing := map[string]bool{}, map[string]int{}, map[string]int{}
	last := map[string]event{}
	for _, e := range harness.Lines[event](f.assay, "alerts") {
		require.False(f.t, ids[e.ID], "an event is logged twice after %s", after)
		ids[e.ID], last[e.Txid] = true, e
		if e.Event == "raised" {
			raised[e.Txid]++
		}
	}
	for txid, e := range last {
		require.Equal(f.t, 1, raised[txid], "an alert is raised anew after %s", after)
		if standing[txid] = 0; e.Event != "retracted" {
			standing[txid] = e.Height
			require.Equal(f.t, f.Hash(e.Height), e.BlockHash, after)
		}
	}
	require.Equal(f.t, f.paid, standing, after)
}

func TestFollowingBtcd(t *testing.T) {
	t.Parallel()
	f := &followed{Btcd: backends.StartBtcd(t, backends.BtcdOptions{TLS: true}), t: t, paid: map[string]int{}}
	f.assay, f.watched = harness.New(t).With(f.Env()...), f.NewAddress()
	f.Mine(200) // so that every reward which is spent lies below the deepest fork
	f.process, f.job = f.assay.Follow(f.URL)
	f.assay.OK("watch", "add", f.watched)
	f.pay(1)
	f.pay(150)
	f.pay(4)
	f.pay(1)
	f.check("new blocks")

	f.Restart()
	f.pay(1)
	f.check("a restart of the node")

	f.pay(2)
	f.process.Kill() // at whatever step it has reached
	f.pay(1)
	f.process, f.job = f.assay.Follow(f.URL)
	f.check("a kill")

	for _, depth := range []int{1, 6, 150} {
		for _, keep := range []bool{true, false} {
			f.pay(1)
			f.assay.AwaitTip(f.job, f.Hash(f.Height()))
			f.reorg(depth, keep)
			f.check("a reorg")
		}
	}

	rescan := f.assay.Detach("scan", f.URL, "--rescan", "--shards", "2", "--range-size", "1").ID
	f.pay(1)
	f.pay(1)
	require.Equal(t, "done", f.assay.AwaitJob(rescan, func(j harness.Job) bool { return j.State != "running" && j.State != "queued" }).State)
	f.check("a rescan")
	require.Equal(t, 2, f.assay.Status().Shards)
	f.pay(1)
	f.check("a block on the new graph")
	f.assay.OK("shards", "verify")
}
