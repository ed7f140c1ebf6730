package backends

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestBtcdAcceptsWhatTheMinerAndTheWalletMake(t *testing.T) {
	t.Parallel()
	n := StartBtcd(t, BtcdOptions{TLS: true, Listen: true})
	agrees := func(height, txs int) {
		t.Helper()
		var best string
		require.NoError(t, n.Call(&best, "getbestblockhash"))
		require.Equal(t, n.Hash(height), best)
		var block struct{ Tx []string }
		require.NoError(t, n.Call(&block, "getblock", n.Hash(104), 1))
		require.Len(t, block.Tx, txs)
	}
	n.Mine(103)
	a, b := n.NewAddress(), n.NewAddress()
	n.Pay(a, 70_000, 2)
	n.Pay(b, 80_000, 1)
	n.PayFrom([]string{a, b}, n.NewAddress(), 100_000)
	n.Mine(2)
	agrees(105, 4)
	n.Reorg(2, true)
	agrees(106, 4)
	n.Restart()
	agrees(106, 4)
	n.Reorg(3, false)
	agrees(107, 1)
	n.Mine(3)
	n.Invalidate(2)
	agrees(108, 1)
}
