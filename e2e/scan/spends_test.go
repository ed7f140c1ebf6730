package scan

import (
	"slices"
	"testing"
	"time"

	"github.com/btcsuite/btcd/wire/v2"
	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/craft"
	"github.com/assay-btc/assay/e2e/harness"
	"github.com/assay-btc/assay/e2e/oracle"
)

// In each chain block 1 has the coins, and block 3 the fault.
func TestImpossibleSpendsAreRefused(t *testing.T) {
	t.Parallel()
	type fault struct {
		chain *craft.Chain
		cause string
	}
	base := craft.New()
	coins := base.Mint(base.P2SH(btc), base.P2SH(btc))
	spend := func(value int64, coins ...wire.OutPoint) *wire.MsgTx { return craft.Spend(coins, base.P2SH(value)) }
	base.Mine(time.Minute, spend(btc, coins[0]))
	with := func(cause string, txs ...*wire.MsgTx) fault {
		c := base.Fork()
		c.Mine(time.Minute, txs...)
		c.Mine(time.Minute)
		return fault{c, cause}
	}
	faults := []fault{
		with("already spent", spend(1, coins[0])),
		with("already spent", spend(1, coins[1]), spend(2, coins[1])),
		with("does not have", spend(1, wire.OutPoint{Hash: coins[0].Hash, Index: 2})),
		with("does not have", spend(1, wire.OutPoint{Hash: coins[0].Hash, Index: 1<<32 - 2})),
		with("pays out more", spend(btc+1, coins[1])),
	}
	for name, c := range map[string]struct{ stored, rangeSize string }{
		"in one range":                 {"0", "1MB"},
		"across ranges":                {"0", "1"},
		"with the coin a layer below":  {"1", "1"},
		"with the spend a layer below": {"2", "1"},
	} {
		t.Run(name, func(t *testing.T) {
			a := harness.New(t)
			a.Scan(base.Write(t), "--to", c.stored)
			for _, f := range faults {
				refused(a, []string{f.chain.Write(t), "--range-size", c.rangeSize}, blk0, "offset", "block 3", f.cause, "--to 2")
			}
			require.EqualValues(t, 2, a.Scan(faults[0].chain.Write(t), "--to", "2").Height)
		})
	}
}

func TestAnInputWithNoParentIsUnknownNotZero(t *testing.T) {
	t.Parallel()
	c := craft.New()
	orphan := craft.Spend(append(c.Mint(c.P2SH(btc)), wire.OutPoint{Hash: [32]byte{1}}), c.P2SH(5*btc))
	c.Mine(time.Minute, orphan)
	source, a := c.Write(t), harness.New(t)
	s := a.Scan(source)
	require.Equal(t, []int64{1, 1, 0}, []int64{s.UnresolvedInputs, s.UnknownFees, s.Fees})
	require.Contains(t, a.OK("tx", orphan.TxID(), "--json").Stdout, `"fee_sat":null`)
	oracle.Compare(a, oracle.Read(t, source), oracle.Window{})
}

func TestOnlyTheLaterOfTwoEqualCoinbasesIsSpent(t *testing.T) {
	t.Parallel()
	c := craft.New()
	out := c.P2SH(btc)
	coinbase := c.Coinbase(out)
	c.MineAll(time.Minute, coinbase)
	c.MineAll(time.Minute, coinbase)
	spender := craft.Spend(craft.Coins(coinbase), c.P2SH(btc))
	c.Mine(time.Minute, spender)
	source := c.Write(t)
	want := harness.Fresh(t, source)
	for _, heights := range [][]int{{3}, {1, 3}, {2, 3}, {1, 2, 3}} {
		a := harness.New(t)
		scanTo(a, source, heights, "--range-size", "1")
		tx := harness.One[harness.Tx](a, "tx", coinbase.TxID())
		require.Equal(t, []any{int64(2), spender.TxID()}, []any{tx.Height, tx.Outputs[0].SpentBy}, heights)
		require.EqualValues(t, 3, harness.One[harness.Address](a, "address", addressOf(out)).Transactions, heights)
		require.Equal(t, want, a.Answer(), heights)
	}
}

// The address has enough transactions for stored totals, which the reorg cuts between two of them.
func TestABusyAddress(t *testing.T) {
	t.Parallel()
	c := craft.New()
	busy := c.P2WPKH(btc)
	coins := c.Mint(slices.Repeat([]*wire.TxOut{busy}, 3000)...)
	churn := func(c *craft.Chain, coins []wire.OutPoint) {
		for block := range slices.Chunk(coins, 50) {
			var txs []*wire.MsgTx
			for i := range block {
				txs = append(txs, craft.Spend(block[i:i+1], wire.NewTxOut(btc/2-int64(i), busy.PkScript), wire.NewTxOut(btc/3, busy.PkScript)))
			}
			c.Mine(time.Minute, txs...)
		}
	}
	churn(c, coins[:250])
	rival := c.Fork()
	churn(c, coins[250:500])
	churn(rival, coins[400:700])

	a, source := harness.New(t), rival.Write(t)
	a.Scan(c.Write(t))
	a.Run("scan", source).Expect(t, 0, "rolled back 5")
	oracle.Compare(a, oracle.Read(t, source), oracle.Window{})
}
