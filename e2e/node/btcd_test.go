package node

import (
	"os"
	"path/filepath"
	"strings"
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
	files := harness.New(t) // servers spare each scan the start of an engine
	for _, store := range []*harness.Assay{a, files} {
		require.True(t, store.Start("serve", "--listen", backends.Address(t)).Await("ready", 1))
	}
	same := func(said ...string) {
		t.Helper()
		a.OK("scan", n.URL, "--range-size=16kB").Expect(t, 0, said...)
		files.Scan(n.Files(), "--rescan", "--shards=1")
		require.Equal(t, files.Answer(), a.Answer())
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
	n.Kill()
	waiting := a.Start("scan", n.URL)
	n.RestartEmpty()
	waiting.Wait().Expect(t, 0, "may still be syncing")
	n.Sync(200)
	a.OK("scan", n.URL).Expect(t, 0, "may still be syncing")
	require.Equal(t, before, a.Answer())
	n.Sync(n.Height())
	n.Invalidate(3)
	same("rolled back 3 blocks", "Added 0 blocks")

	requireNoSecret(t, n.Password, a.Data)
}

func TestAShardIsReplayedFromBtcd(t *testing.T) {
	t.Parallel()
	n, a := backends.StartBtcd(t, backends.BtcdOptions{}), harness.New(t)
	n.Mine(110)
	trade(n, 3)
	before := a.Scan(n.URL, append(n.Flags(), "--range-size=4kB")...)
	n.Mine(2)
	require.NoError(t, os.RemoveAll(filepath.Join(a.Data, "shards", "1")))
	a.With(n.Limited()...).OK("shards", "replay", "1")
	require.Contains(t, a.OK("shards", "verify").Stdout, before.Digest)
}

func TestAWrongWayToANodeIsExplained(t *testing.T) {
	t.Parallel()
	n, a := backends.StartBtcd(t, backends.BtcdOptions{TLS: true}), harness.New(t)
	a.Run("scan", n.URL).Expect(t, 1, "--node-ca")
	a.Run("scan", strings.Replace(n.URL, "https", "http", 1)).Expect(t, 1, "name it with https")
	a.Run("scan", n.URL, "--node-ca", n.CA).Expect(t, 1, "wants a login")
}
