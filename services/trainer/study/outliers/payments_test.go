package outliers

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/labels"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/script"
)

// coin belongs to the entity of its address's tens.
func coin(address schema.Pos, value int64) schema.Coin {
	return schema.Coin{Address: address, Value: value, Kind: uint64(script.P2WPKH)}
}

func readOne(in, out []schema.Coin, coinJoin bool) *batch {
	c, at := new(graph.Contents), schema.BlockStart(1)
	c.Blocks.Rows = []schema.Block{{Pos: at, Txs: 1, Time: 7}}
	c.Txs.Rows = []schema.Tx{{Pos: at, Inputs: uint64(len(in)), Outputs: uint64(len(out))}}
	c.Inputs.Rows = graph.Column(in, func(c *schema.Coin) schema.Input { return schema.Input{Coin: *c, Prev: 1} })
	c.Outputs.Rows = graph.Column(out, func(c *schema.Coin) schema.Output { return schema.Output{Coin: *c} })
	if coinJoin {
		c.CoinJoins.Rows = []schema.CoinJoin{{Tx: at}}
	}
	r := reader{entityOf: func(address schema.Pos) int32 { return int32(address / 10) }, labels: new(labelled)}
	return r.read(c)
}

func TestWhoPaysWhom(t *testing.T) {
	t.Parallel()
	type coins = []schema.Coin
	for name, c := range map[string]struct {
		in, out            coins
		want               [][3]int64
		coinJoins, unknown int64
	}{
		"change, and two outputs to one entity": {in: coins{coin(10, 100)}, out: coins{coin(20, 5), coin(11, 80), coin(21, 6), coin(0, 1)}, want: [][3]int64{{1, 2, 11}}},
		"a seller's own coin is no gain":        {in: coins{coin(20, 3), coin(10, 100)}, out: coins{coin(20, 53), coin(10, 49)}, want: [][3]int64{{1, 2, 50}}},
		"to oneself":                            {in: coins{coin(10, 100)}, out: coins{coin(11, 99)}},
		"a coinbase":                            {out: coins{coin(10, 50)}},
		"a CoinJoin":                            {in: coins{coin(10, 9), coin(20, 9)}, out: coins{coin(30, 8), coin(40, 8)}, coinJoins: 1},
		"an unknown input":                      {in: coins{coin(10, 9), {Kind: uint64(script.Unknown)}}, out: coins{coin(30, 80)}, unknown: 1},
	} {
		b := readOne(c.in, c.out, c.coinJoins > 0)
		require.ElementsMatch(t, c.want, graph.Column(b.payments, func(p *payment) [3]int64 { return [3]int64{int64(p.from), int64(p.to), p.amount} }), name)
		require.Equal(t, [2]int64{c.coinJoins, c.unknown}, [2]int64{b.coinJoins, b.unknown}, name)
	}
}

func TestManySendersGiveOneRowARecipient(t *testing.T) {
	t.Parallel()
	var in, out []schema.Coin
	for i := range schema.Pos(500) {
		in, out = append(in, coin(10+10*i, 1000+int64(i))), append(out, coin(10_000+10*i, 900))
	}
	b := readOne(in, out, false)
	require.Len(t, b.payments, 500)
	require.EqualValues(t, 500, b.payments[0].from, "the one that put in most")
}

func TestEveryColumnHasItsValue(t *testing.T) {
	t.Parallel()
	require.LessOrEqual(t, len(labels.Categories), 32, "the bits of categories")
	of := func(c labels.Category) categories { return 1 << slices.Index(labels.Categories, c) }
	day := func(n int) int64 { return time.Date(2020, 1, n, 0, 0, 0, 0, time.UTC).Unix() }
	p := newProfiles([]float32{0.5, 2, 1}, of(labels.Scam)|of(labels.Pool))
	payments := []payment{
		{time: day(30), amount: 10, from: 0, to: 1, toCategories: of(labels.Pool)},
		{time: day(32), amount: 20, from: 0, to: 1, toCategories: of(labels.Pool)},
		{time: day(31), amount: 60, from: 2, to: 0, fromCategories: of(labels.Scam) | of(labels.TrainingIllicit)},
	}
	p.add(&batch{
		payments: payments, blocks: []block{{day(1), 1}, {day(30), 3}},
		parties: []party{{entity: 0, held: 100}, {entity: 0, held: -11}, {entity: 1, held: 10}},
	})
	got := map[string]float64{}
	for i, c := range p.columns() {
		got[c.name] = p.values(nil, &payments[1])[i]
	}
	require.Equal(t, map[string]float64{
		"time": float64(day(32)), "amount": 20,
		"sender_first_seen": float64(day(1)), "sender_mean_payment": 30, "sender_largest_payment": 60, "sender_busiest_month": 2, "sender_balance": 89, "sender_pagerank": 0.5,
		"recipient_first_seen": float64(day(30)), "recipient_mean_payment": 15, "recipient_largest_payment": 20, "recipient_busiest_month": 1, "recipient_balance": 10, "recipient_pagerank": 2,
		"sender_contacts_scam": 1, "sender_contacts_pool": 2, "recipient_contacts_scam": 0, "recipient_contacts_pool": 0,
	}, got)
	require.Len(t, newProfiles(nil, 0).columns(), plainColumns)
}
