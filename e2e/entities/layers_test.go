package entities

import (
	"testing"
	"time"

	"github.com/btcsuite/btcd/wire/v2"
	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/craft"
	"github.com/assay-btc/assay/e2e/harness"
)

// wallet makes an entity of three addresses, and gives the first with a coin of a million.
func wallet(c *craft.Chain) (*wire.TxOut, []wire.OutPoint) {
	first := c.P2WPKH(400_000)
	gather := craft.Spend(c.Mint(first, c.P2WPKH(300_000), c.P2WPKH(300_000)), again(first, 1_000_000))
	c.Mine(time.Minute, gather)
	return first, craft.Coins(gather)
}

func TestTheGuard(t *testing.T) {
	t.Parallel()
	c := craft.New()
	payer, coin := wallet(c)
	payee, _ := wallet(c)
	// same-type takes the payment for change, and round-amount knows better.
	change := c.P2SH(399_123)
	pay := craft.Spend(coin, again(payee, 600_000), change)
	c.Mine(time.Minute, pay)
	a := harness.New(t)
	a.Scan(c.Write(t))
	from, to := addressOf(payer), addressOf(payee)
	wrong := step{pay.TxID(), "same-type", from, to}

	require.Nil(t, entityOf(a, from).Layers)
	e := entityOf(a, from, "--why", to, "--layers", " Same_Type,")
	require.Equal(t, []any{6, []step{wrong}, []layer{{"same-type", 1, 0, 0}}}, []any{e.Size, e.Path, e.Layers.Applied})

	e = entityOf(a, from, "--layers", "same-type,round-amount")
	require.Equal(t, []int{3, 1}, []int{e.Size, e.Layers.Disputed})

	e = entityOf(a, from, "--layers", "same-type", "--large", "3")
	require.Equal(t, []any{3, 3, []layer{{"same-type", 0, 1, 0}}}, []any{e.Size, e.Layers.Settings["large"], e.Layers.Applied})
	require.Equal(t, []any{wrong, "both-large"}, []any{e.Layers.Refusals[0].Step, e.Layers.Refusals[0].Reason})

	importLabels(a, from+",Kiosk,exchange", to+",KIOSK,exchange")
	alike := entityOf(a, from, "--layers", "same-type")
	require.Equal(t, []int{6, 2}, []int{alike.Size, len(alike.Labels)})

	importLabels(a, from+",Kiosk,exchange", to+",Bazaar,exchange")
	e = entityOf(a, to, "--layers", "same-type")
	require.NotEqual(t, alike.LabelsVersion, e.LabelsVersion)
	require.Equal(t, []any{3, []layer{{"same-type", 0, 0, 1}}}, []any{e.Size, e.Layers.Applied})
	require.Equal(t, []any{from, "different-labels"}, []any{e.Layers.Refusals[0].Step.To, e.Layers.Refusals[0].Reason})
}

func TestOneTimeChangeIsPaidOnce(t *testing.T) {
	t.Parallel()
	c := craft.New()
	known, payers := c.P2WPKH(1), []*wire.TxOut{c.P2WPKH(9000), c.P2WPKH(9000), c.P2WPKH(9000)}
	coins, reused := c.Mint(append(payers, known)...), c.P2WPKH(3000)
	c.Mine(time.Minute,
		craft.Spend(coins[:1], again(known, 5000), c.P2WPKH(3000)),
		craft.Spend(coins[1:2], again(known, 5000), reused),
		craft.Spend(coins[2:3], again(payers[2], 5000), c.P2WPKH(3000)))
	c.Mint(reused)
	a := harness.New(t)
	a.Scan(c.Write(t))
	for names, want := range map[string][]int{"one-time-change": {2, 1, 1}, "first-appearance": {2, 2, 2}, "first-appearance,reused-address": {2, 2, 1}} {
		var sizes []int
		for _, e := range harness.Each[entity](a, "entity", []string{addressOf(payers[0]), addressOf(payers[1]), addressOf(payers[2])}, "--layers", names) {
			sizes = append(sizes, e.Size)
		}
		require.Equal(t, want, sizes, names)
	}
}

func TestMiningLayers(t *testing.T) {
	t.Parallel()
	c := craft.New()
	pool, other := c.P2WPKH(craft.BTC), c.P2WPKH(craft.BTC)
	coins := c.Mint(pool, other, again(pool, craft.BTC))
	payout := func(coin wire.OutPoint, n int64) *wire.MsgTx {
		tx := craft.Spend([]wire.OutPoint{coin})
		for i := range n {
			tx.AddTxOut(c.P2SH(1000 + i))
		}
		return tx
	}
	paid := payout(coins[0], 101)
	c.Mine(time.Minute, paid, payout(coins[1], 101), payout(coins[2], 100))
	a := harness.New(t)
	a.Scan(c.Write(t))
	require.Equal(t, 1, entityOf(a, addressOf(pool), "--layers", "pool-payouts").Size)

	importLabels(a, addressOf(pool)+",Pool,pool")
	miner := addressOf(paid.TxOut[7])
	e := entityOf(a, miner, "--why", addressOf(other), "--layers", "pool-payouts,coinbase-outputs")
	require.Equal(t, 103, e.Size)
	require.Equal(t, []step{{paid.TxID(), "pool-payouts", miner, addressOf(pool)}, {coins[0].Hash.String(), "coinbase-outputs", addressOf(pool), addressOf(other)}}, e.Path)
}
