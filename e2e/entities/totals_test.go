package entities

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/btcsuite/btcd/wire/v2"
	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/craft"
	"github.com/assay-btc/assay/e2e/harness"
)

// importLabels takes rows of address, label and category.
func importLabels(a *harness.Assay, rows ...string) {
	file := filepath.Join(a.TB.TempDir(), "known.csv")
	require.NoError(a.TB, os.WriteFile(file, []byte("address,label,category\n"+strings.Join(rows, "\n")), 0o600))
	a.OK("labels", "import", file, "--source", "known", "--replace")
}

func TestTotalsAndNeighbours(t *testing.T) {
	t.Parallel()
	c := craft.New()
	payer, shop, friend := c.P2WPKH(10_000_000), c.P2SH(1_500_000), c.P2SH(500_000)
	one, two := c.P2WPKH(3_000_000), c.P2WPKH(2_000_000)
	pay := craft.Spend(c.Mint(payer), one, two, c.P2WPKH(4_999_000))
	// Spending both joins them. Only what leaves them is sent.
	spend := craft.Spend(craft.Coins(pay)[:2], shop, friend, again(one, 2_999_000))
	inside := craft.Spend(craft.Coins(spend)[2:], again(two, 2_998_500))
	c.Mine(time.Minute, pay, spend, inside)
	var others, outputs []*wire.TxOut
	for i := range int64(5) {
		others, outputs = append(others, c.P2WPKH(2_100_000+i)), append(outputs, c.P2WPKH(2_000_000), c.P2WPKH(90_000+i))
	}
	join := craft.Spend(append(c.Mint(others...), craft.Coins(inside)...), append(outputs, c.P2WPKH(2_000_000), again(one, 998_000))...)
	c.Mine(time.Minute, join)
	a := harness.New(t)
	require.EqualValues(t, 1, a.Scan(c.Write(t)).CoinJoins)
	importLabels(a, addressOf(shop)+",Shop,market", addressOf(one)+",Ours,exchange", addressOf(two)+",Theirs,gambling")

	e := entityOf(a, addressOf(two))
	require.Equal(t, []any{addressOf(one), 2, []string{addressOf(one), addressOf(two)}}, []any{e.ID, e.Size, e.Members})
	require.ElementsMatch(t, []label{{"Ours", addressOf(one)}, {"Theirs", addressOf(two)}}, e.Labels)
	require.True(t, e.LabelsConflict)
	want := &totals{
		Received: 5_000_000, Sent: 4_002_000, Balance: 998_000, Transactions: 4,
		Payers: side{1, 0, []neighbour{{addressOf(payer), 5_000_000, []label{}}}},
		Payees: side{2, 2_002_000, []neighbour{{addressOf(shop), 1_500_000, []label{{"Shop", addressOf(shop)}}}, {addressOf(friend), 500_000, []label{}}}},
	}
	want.First.Txid, want.Last.Txid = pay.TxID(), join.TxID()
	require.Equal(t, want, e.Totals)
	require.Contains(t, a.OK("entity", addressOf(two)).Stdout, "these labels disagree")
	require.Equal(t, []neighbour{{addressOf(one), 1_500_000, e.Labels}}, entityOf(a, addressOf(shop)).Totals.Payers.Top)

	t.Run("apart", func(t *testing.T) {
		a, unseen := a.In(t), addressOf(c.P2SH(1))
		e := entityOf(a, addressOf(two), "--why", addressOf(others[0]))
		require.Equal(t, []any{false, addressOf(others[0]), []step{}}, []any{*e.Together, e.OtherID, e.Path})
		require.Contains(t, a.OK("entity", addressOf(two), "--why", unseen).Stdout, "never seen")
		e = entityOf(a, unseen, "--why", addressOf(two))
		require.Equal(t, []any{false, "", false}, []any{e.Seen, e.ID, *e.Together})
	})
	t.Run("bad input", func(t *testing.T) {
		for text, flags := range map[string][]string{
			"is no layer": {"--layers", "guess"}, "at least 1": {"--round-sat=0"}, "neighbours must be": {"--neighbours=1001"}, "--why takes": {"--why="},
		} {
			a.In(t).Run(append([]string{"entity", addressOf(one)}, flags...)...).Expect(t, 2, text)
		}
		a.In(t).Run("entity", addressOf(one), "--why", "nonsense").Expect(t, 1, "address")
	})
}

// TestALongHistory grows a wallet by one address a transaction, and has one of them paid very often.
func TestALongHistory(t *testing.T) {
	t.Parallel()
	const n = 1500
	c := craft.New()
	var wallet, minted []*wire.TxOut
	for i := range n + 1 {
		wallet = append(wallet, c.P2WPKH(1000))
		minted = append(minted, wallet[i], again(wallet[i], 1000))
	}
	coins := c.Mint(minted...)
	var txs []*wire.MsgTx
	var path []step
	for i := range n {
		txs = append(txs, craft.Spend(coins[2*i+1:2*i+3], again(wallet[0], 1990)))
		path = append(path, step{txs[i].TxID(), "common-inputs", addressOf(wallet[i]), addressOf(wallet[i+1])})
	}
	c.Mine(time.Minute, txs...)
	a := harness.New(t)
	a.Scan(c.Write(t))

	e := entityOf(a, addressOf(wallet[0]), "--why", addressOf(wallet[n]))
	require.Equal(t, path, e.Path)
	require.Nil(t, e.Totals)
	back := entityOf(a, addressOf(wallet[n]), "--why", addressOf(wallet[n/2]), "--totals")
	checkPath(t, back, addressOf(wallet[n/2]))
	require.Len(t, back.Path, n/2)
	got := back.Totals
	require.Equal(t, []any{int64(2000 * (n + 1)), int64(10 * n), n + 1, 0}, []any{got.Received, got.Sent, got.Transactions, got.Payees.Count})
}
