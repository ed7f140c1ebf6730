package relays

import (
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/btcsuite/btcd/wire/v2"
	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/backends"
	"github.com/assay-btc/assay/e2e/craft"
	"github.com/assay-btc/assay/e2e/harness"
)

type (
	hint struct {
		Peer, Rule       string
		Agree, Seen      int
		Listeners, Txids []string
	}
	firstRelay struct {
		Checked bool
		Hint    *hint
	}
	entity struct {
		FirstRelay *firstRelay `json:"first_relay"`
	}
)

func TestOnlyOperatorsSeeAHintAndNothingElseHoldsThePeer(t *testing.T) {
	t.Parallel()
	// One address makes six spends, is paid, and joins a Whirlpool round. Another has too many receipts to be checked unasked.
	c := craft.New()
	own, busy := c.P2WPKH(craft.BTC), c.P2WPKH(craft.BTC)
	coins := c.Mint(append(slices.Repeat([]*wire.TxOut{own}, 6), c.P2WPKH(craft.BTC))...)
	var txs []*wire.MsgTx
	for _, coin := range coins[:6] {
		txs = append(txs, craft.Spend([]wire.OutPoint{coin}, c.P2WPKH(craft.BTC-1000)))
	}
	pool := c.P2WPKH
	round := c.Mint(wire.NewTxOut(1_000_000, own.PkScript), pool(1_000_000), pool(1_000_000), pool(1_000_500), pool(1_000_500))
	txs = append(txs, craft.Spend(coins[6:], own), craft.Spend(round, pool(1e6), pool(1e6), pool(1e6), pool(1e6), pool(1e6)))
	c.Mine(time.Minute, txs...)
	var receipts []*wire.MsgTx
	for _, coin := range c.Mint(slices.Repeat([]*wire.TxOut{busy}, 201)...) {
		receipts = append(receipts, craft.Spend([]wire.OutPoint{coin}, busy))
	}
	c.Mine(time.Minute, receipts...)
	a := harness.New(t)
	a.Scan(c.Write(t))
	spender := func(tx *wire.MsgTx) string {
		return harness.One[struct{ Inputs []struct{ Address string } }](a, "tx", tx.TxID()).Inputs[0].Address
	}
	address, large := spender(txs[0]), spender(receipts[0])
	require.Nil(t, harness.One[entity](a, "entity", address).FirstRelay)

	const peer = "192.0.2.77:8333"
	log := "txid,peer,seen,peers,listener\n"
	for name, start := range map[string]int64{"lima": time.Now().Unix() - 9000, "oslo": time.Now().Unix() - 2000} {
		for i, tx := range slices.Concat(txs, receipts[:6]) {
			first := peer
			if i == 2 && name == "oslo" {
				first = "192.0.2.1:8333"
			}
			log += fmt.Sprintf("%s,%s,%d,8,%s\n", tx.TxID(), first, start+int64(60*i), name)
		}
		for i := range 140 {
			log += fmt.Sprintf("%s,192.0.2.%d:8333,%d,8,%s\n", txid(i), 1+i%7, start+int64(i), name)
		}
	}
	a.OK("observe", "import", file(t, "log.csv", log))
	want := &firstRelay{true, &hint{
		Peer: peer, Rule: "first-relay", Agree: 5, Seen: 6, Listeners: []string{"lima", "oslo"},
		Txids: []string{txs[5].TxID(), txs[4].TxID(), txs[3].TxID(), txs[1].TxID(), txs[0].TxID()},
	}}
	require.Equal(t, want, harness.One[entity](a, "entity", address).FirstRelay)
	require.Contains(t, a.OK("entity", address).Stdout, "a lead, not proof: "+peer)
	require.Equal(t, new(firstRelay), harness.One[entity](a, "entity", large).FirstRelay)
	require.Equal(t, 5, harness.One[entity](a, "entity", large, "--hint").FirstRelay.Hint.Agree, "the oldest of 201 spends is not looked up")

	token := func(role string) string { return strings.Repeat(role, 5) }
	roles, tokens, listen := []string{"reader", "analyst", "operator"}, "", backends.Address(t)
	for _, role := range roles {
		tokens += fmt.Sprintln(role, role, token(role))
	}
	server := a.Start("serve", "-v", "--listen", listen, "--tokens", file(t, "tokens", tokens))
	require.True(t, server.Await("ready", 1))
	for _, role := range roles {
		remote := harness.New(t).With("ASSAY_SERVER="+listen, "ASSAY_TOKEN="+token(role))
		req, err := http.NewRequestWithContext(t.Context(), http.MethodGet, "http://"+listen+"/v1/entities/"+address+"?hint=true", nil)
		require.NoError(t, err)
		req.Header.Set("Authorization", "Bearer "+token(role))
		res, err := http.DefaultClient.Do(req)
		require.NoError(t, err)
		body, err := io.ReadAll(res.Body)
		require.NoError(t, err)
		require.NoError(t, res.Body.Close())
		require.Equal(t, remote.OK("entity", address, "--json").Stdout, string(body))
		require.Equal(t, role == "operator", strings.Contains(string(body), peer), role)
		require.Equal(t, role != "operator", strings.Contains(string(body), `"first_relay":null`), role)
		require.Equal(t, role == "operator", remote.Run("observe", "import", file(t, "a.csv", log)).Code == 0, role)
		require.Equal(t, role == "operator", remote.Run("observe", "remove", "--peer", "192.0.2.200").Code == 0, role)
	}

	backup := filepath.Join(t.TempDir(), "backup")
	a.OK("backup", backup)
	require.Empty(t, holding(t, backup, "192.0.2."))
	require.NotContains(t, server.Kill().Stderr, "192.0.2.")
	for _, path := range holding(t, a.Data, "192.0.2.") {
		require.Contains(t, path, "assay-relay-heads")
	}
}
