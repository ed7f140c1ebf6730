package relays

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/backends"
	"github.com/assay-btc/assay/e2e/harness"
)

func TestListenToRealNodes(t *testing.T) {
	t.Parallel()
	// The nodes are not peers of each other, and their wallets make the same payments.
	one, two := backends.StartBtcd(t, backends.BtcdOptions{Listen: true}), backends.StartBtcd(t, backends.BtcdOptions{Listen: true})
	one.Mine(105)
	two.Mine(105)
	pay := func(n *backends.Btcd) string { return n.Pay(n.NewAddress(), 50_000, 1) }
	a, log := harness.New(t), filepath.Join(t.TempDir(), "log.csv")
	flags := []string{"observe", "--network", "regtest", "--peer", one.P2P, two.P2P, "--every", "100ms"}
	storing, logging := a.Start(flags...), a.Start(append(flags, "--listener", "oslo", "--log", log)...)
	connected := func(times int) {
		for n, p := range map[int]*harness.Process{0: storing, 1: logging} {
			require.True(t, p.Await("is connected", times), n)
		}
		for _, node := range []*backends.Btcd{one, two} { // which adds a peer a moment after greeting it
			require.Eventually(t, func() bool {
				var peers int
				return node.Call(&peers, "getconnectioncount") == nil && peers == 2
			}, time.Minute, 20*time.Millisecond)
		}
	}
	var txids []string
	heard := func(txid string) {
		for deadline := time.Now().Add(time.Minute); ; time.Sleep(50 * time.Millisecond) {
			if text, _ := os.ReadFile(log); strings.Contains(string(text), txid) && len(harness.Lines[record](a, "observe", "list", txid)) == 1 {
				txids = append(txids, txid)
				return
			}
			require.True(t, time.Now().Before(deadline), "no record:\n%s", storing.Stderr())
		}
	}
	connected(2)
	heard(pay(one))
	require.Equal(t, txids[0], pay(two))
	heard(pay(two))
	require.Equal(t, txids[1], pay(one))

	require.EqualValues(t, 105, a.Scan(one.Files()).Height)
	one.Restart()
	connected(3)
	heard(pay(one))

	for _, p := range []*harness.Process{storing, logging} {
		p.Signal(os.Interrupt)
		require.NotContains(t, p.Wait().Expect(t, 0, "Peer 1 will be tried again", "Recorded 3 transactions").Stderr, "127.0.0.1")
	}
	require.Equal(t, imported{Imported: 3}, harness.One[imported](a, "observe", "import", log))
	var want []record
	for i, peer := range []string{one.P2P, two.P2P, one.P2P} {
		want = append(want, record{txids[i], peer, "local", 0, 2}, record{txids[i], peer, "oslo", 0, 2})
	}
	got := harness.Lines[record](a, append([]string{"observe", "list"}, txids...)...)
	for i := range got {
		got[i].SeenMs = 0
	}
	require.Equal(t, want, got)

	require.True(t, a.Start("observe", "--peer", one.P2P, "--network", "signet").Await("check --network", 1))
}
