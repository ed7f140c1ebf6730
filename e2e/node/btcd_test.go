package node

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/backends"
	"github.com/assay-btc/assay/e2e/harness"
)

// trade mines blocks in which signed spends merge some addresses.
func trade(n *backends.Btcd, blocks int) {
	for range blocks {
		a, b := n.NewAddress(), n.NewAddress()
		n.Pay(a, 70_000, 1)
		n.PayFrom([]string{a}, b, 20_000)
		n.Mine(1)
	}
	n.Pay(n.NewAddress(), 90_000, 3)
	n.Mine(1)
}

func TestAScanOfBtcdIsThatOfItsBlocksAsFiles(t *testing.T) {
	t.Parallel()
	n := backends.StartBtcd(t, backends.BtcdOptions{TLS: true})
	a := harness.New(t).With(n.Env()...)
	same := func(said ...string) {
		t.Helper()
		a.OK("scan", n.URL, "--range-size=8kB").Expect(t, 0, said...)
		require.Equal(t, harness.Fresh(t, n.Files()), a.Answer())
	}
	n.Mine(130)
	trade(n, 10)
	n.Mine(130)
	trade(n, 5)
	same("Added 278 blocks")
	require.Less(t, a.Status().Entities, a.Status().Addresses)

	n.Reorg(1, false)
	same("rolled back 1 block", "Added 2 blocks")
	n.Reorg(6, true)
	same("rolled back 6 blocks")
	n.Reorg(150, false)
	trade(n, 2)
	same("rolled back 150 blocks")

	before := a.Answer()
	n.RestartEmpty()
	n.Sync(200)
	a.OK("scan", n.URL).Expect(t, 0, "may still be syncing")
	require.Equal(t, before, a.Answer())
	n.Sync(n.Height())
	n.Invalidate(3)
	same("rolled back 3 blocks", "Added 0 blocks")

	before = a.Answer()
	require.NoError(t, os.RemoveAll(filepath.Join(a.Data, "shards", "1")))
	a.OK("shards", "replay", "1")
	require.Equal(t, before, a.Answer())
	requireNoSecret(t, n.Password, a.Data)
}
