package shapes

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/btcsuite/btcd/wire/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/craft"
	"github.com/assay-btc/assay/e2e/harness"
)

const btc = craft.BTC

// sweep mines five deposits of 10 BTC, and a sweeper that gathers them and some other coins.
func sweep(c *craft.Chain, others []wire.OutPoint, outputs ...*wire.TxOut) *wire.MsgTx {
	for range 5 {
		deposit := craft.Spend(c.Mint(c.P2WPKH(10*btc)), c.P2SH(10*btc))
		c.Mine(time.Minute, deposit)
		others = append(others, craft.Coins(deposit)...)
	}
	sweeper := craft.Spend(others, outputs...)
	c.Mine(time.Minute, sweeper)
	return sweeper
}

// peel pays each output off a coin, 30 and 40 minutes apart by turns.
func peel(c *craft.Chain, coin wire.OutPoint, value int64, payouts ...*wire.TxOut) (first string, remainder []wire.OutPoint) {
	remainder = []wire.OutPoint{coin}
	for i, out := range payouts {
		value -= out.Value
		tx := craft.Spend(remainder, out, c.P2SH(value))
		c.Mine(time.Duration(40-10*(i%2))*time.Minute, tx)
		if remainder = craft.Coins(tx)[1:]; i == 0 {
			first = tx.TxID()
		}
	}
	return first, remainder
}

func TestServiceProfiles(t *testing.T) {
	t.Parallel()
	c := craft.New()
	three := func(a, b, d int64) []*wire.TxOut { return []*wire.TxOut{c.P2WPKH(a), c.P2WPKH(b), c.P2WPKH(d)} }
	// One sweeper feeds two chains, and another takes a remainder and feeds a third.
	first := sweep(c, nil, c.P2SH(30*btc), c.P2SH(20*btc))
	one, remainder := peel(c, craft.Coins(first)[0], 30*btc, three(btc, btc, 2*btc)...)
	two, _ := peel(c, craft.Coins(first)[1], 20*btc, three(btc, 100, 200)...)
	second := sweep(c, remainder, c.P2SH(76*btc))
	next, _ := peel(c, craft.Coins(second)[0], 76*btc, slices.Repeat([]*wire.TxOut{c.P2WPKH(300)}, 3)...)
	alone, _ := peel(c, c.Mint(c.P2SH(9 * btc))[0], 9*btc, three(1, 2, 3)...)

	a := harness.New(t)
	a.Scan(c.Write(t), "--set", "mixer.min_length=3")
	services := findings(a, "mixer-service")
	require.Equal(t, []string{one + "-service", alone + "-service"}, ids(services))
	const delays = `"delays":{"min_minutes":30,"lower_quartile_minutes":30,"median_minutes":35,"upper_quartile_minutes":40,"max_minutes":40}`
	assert.JSONEq(t, fmt.Sprintf(`{"chains":[%q,%q,%q],"sweepers":[%q,%q],"last_height":%d,
		"aggregation":{"sweepers":2,"inputs":11,"swept_sat":12600000000},
		"peeling":{"chains":3,"payouts":9,"anomalies":0,"longest_chain":3},
		"splitting":{"transactions":1,"most_outputs":2},
		"equal_amounts":{"share":%v,"commonest_sat":100000000,"commonest_payouts":3},
		"address_freshness":{"service_share":1,"recipient_share":%v,"partial_history":false},%s,
		"liquidity":{"peak_sat":7600000000,"paid_sat":500001200},
		"anonymity_set":{"deposits":10,"depositors":10,"recipients":7}}`,
		one, two, next, first.TxID(), second.TxID(), c.Height()-4, 6.0/9, 7.0/9, delays), string(services[0].Evidence.Service))
	assert.JSONEq(t, fmt.Sprintf(`{"chains":[%q],"sweepers":[],"last_height":%d,"aggregation":null,
		"peeling":{"chains":1,"payouts":3,"anomalies":0,"longest_chain":3},"splitting":null,"equal_amounts":null,
		"address_freshness":{"service_share":1,"recipient_share":1,"partial_history":false},
		"delays":{"min_minutes":30,"lower_quartile_minutes":32.5,"median_minutes":35,"upper_quartile_minutes":37.5,"max_minutes":40},
		"liquidity":{"peak_sat":900000000,"paid_sat":6},"anonymity_set":null}`, alone, c.Height()), string(services[1].Evidence.Service))

	var named []string
	for _, f := range findings(a, "mixer") {
		named = append(named, f.Evidence.Mixer.ServiceID)
	}
	assert.Equal(t, []string{services[0].ID, services[0].ID, services[0].ID, services[1].ID}, named)
	assert.Contains(t, a.OK("findings", "--kind", "mixer-service").Stdout, "10 deposits from 10 addresses; 7 recipients")
}
