package coinjoin

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/internal/script"
)

const coordinator = 1 << 40

func times(n int, value int64) []int64 { return slices.Repeat([]int64{value}, n) }

// change returns n odd values that differ from each other, in falling order.
func change(n int) (values []int64) {
	for i := range n {
		values = append(values, int64(4001-2*i))
	}
	return values
}

// shape builds a transaction of P2WPKH coins, each with an owner of its own.
func shape(inputs []int64, outputs ...[]int64) *Tx {
	var coins []Coin
	for i, value := range slices.Concat(inputs, slices.Concat(outputs...)) {
		coins = append(coins, Coin{Value: value, Owner: uint64(i + 1), Type: script.P2WPKH})
	}
	return &Tx{Inputs: coins[:len(inputs):len(inputs)], Outputs: coins[len(inputs):]}
}

func (tx *Tx) with(edit func(*Tx)) *Tx {
	edit(tx)
	return tx
}

func funds(n int) []int64 { return times(n, 1e9) }

func pool(n int, first, others int64) *Tx {
	return shape(append(times(1, first), times(n-1, others)...), times(n, 1e6))
}

func wabiSabi(inputs, remainders int) *Tx {
	return shape(funds(inputs), times(2, 1<<20), times(4, 2*59049), times(3, 5000), change(remainders))
}

func TestThresholds(t *testing.T) {
	paysCoordinator := func(tx *Tx) { tx.Outputs[len(tx.Outputs)-1].Owner = coordinator }
	opReturn := func(tx *Tx) { tx.Outputs[len(tx.Outputs)-1] = Coin{Type: script.NullData} }
	firstUnknown := func(tx *Tx) { tx.Inputs[0] = Coin{} }
	d := New(Defaults(), true, []uint64{0, coordinator})
	for name, c := range map[string]struct {
		tx   *Tx
		want Match
	}{
		"empty": {&Tx{}, Match{}},

		"whirlpool of 5":      {pool(5, 1e6, 1_110_000), Match{Whirlpool, 95, 1e6, 5}},
		"whirlpool of 10":     {pool(10, 1e6, 1_000_001), Match{Whirlpool, 95, 1e6, 10}},
		"whirlpool of 4":      {pool(4, 1e6, 1_000_001), Match{}},
		"whirlpool of 11":     {pool(11, 1e6, 1_000_001), Match{}},
		"premium too high":    {pool(5, 1e6, 1_110_001), Match{}},
		"input below pool":    {pool(5, 999_999, 1e6), Match{}},
		"no remix":            {pool(5, 1_000_001, 1_000_001), Match{}},
		"unknown may remix":   {pool(5, 0, 1_000_001).with(firstUnknown), Match{Whirlpool, 75, 1e6, 5}},
		"known input refutes": {pool(5, 0, 2e6).with(firstUnknown), Match{}},
		"no pool value":       {shape(times(5, 2e6), times(5, 2e6)), Match{}},
		"tx0":                 {shape(funds(3), times(3, 1_000_300), change(3)).with(opReturn), Match{}},
		"tx0 but for data":    {shape(funds(3), times(3, 1_000_300), change(3)), Match{JoinMarket, 40, 1_000_300, 3}},

		"wasabi1":           {shape(funds(10), times(10, 8e6), change(2)), Match{Wasabi1, 90, 8e6, 10}},
		"before joinmarket": {shape(funds(10), times(10, 12e6), change(10)), Match{Wasabi1, 90, 12e6, 10}},
		"too few equal":     {shape(funds(10), times(9, 1e7), change(3)), Match{}},
		"too few inputs":    {shape(funds(10), times(11, 1e7), change(2)), Match{}},
		"one unique value":  {shape(funds(10), times(10, 1e7), times(2, 7), change(1)), Match{}},
		"too large":         {shape(funds(10), times(10, 12_000_001), change(2)), Match{}},
		"other script":      {shape(funds(10), times(10, 1e7), change(2)).with(func(tx *Tx) { tx.Outputs[0].Type = script.P2SH }), Match{}},
		"early round":       {shape(funds(3), times(3, 5e6), change(1)).with(paysCoordinator), Match{Wasabi1, 90, 5e6, 3}},
		"ownerless output":  {shape(funds(3), times(3, 5e6), change(1)).with(func(tx *Tx) { tx.Outputs[3].Owner = 0 }), Match{}},
		"early, two equal":  {shape(funds(3), times(2, 5e6), change(2)).with(paysCoordinator), Match{}},

		"wasabi2":        {wabiSabi(20, 2), Match{Wasabi2, 95, 118_098, 4}},
		"19 inputs":      {wabiSabi(19, 2), Match{}},
		"75% standard":   {wabiSabi(20, 3), Match{}},
		"rising outputs": {wabiSabi(20, 2).with(func(tx *Tx) { slices.Reverse(tx.Outputs) }), Match{}},
		"two repeated":   {shape(funds(20), times(9, 1e5), times(2, 5000)), Match{}},

		"joinmarket":       {shape(funds(5), times(5, 1e4), change(5)), Match{JoinMarket, 65, 1e4, 5}},
		"taker sweeps":     {shape(funds(4), times(4, 1e4), change(3)), Match{JoinMarket, 40, 1e4, 4}},
		"unknown party":    {shape(funds(3), times(3, 1e4), change(3)).with(firstUnknown), Match{JoinMarket, 20, 1e4, 3}},
		"two parties":      {shape(funds(2), times(2, 1e4), change(2)), Match{}},
		"dust":             {shape(funds(5), times(5, 9999), change(5)), Match{}},
		"too much change":  {shape(funds(9), times(5, 1e4), change(6)), Match{}},
		"too little":       {shape(funds(9), times(5, 1e4), change(3)), Match{}},
		"too few payers":   {shape(funds(5), times(5, 1e4), change(5)).with(func(tx *Tx) { tx.Inputs[4].Owner = 1 }), Match{}},
		"payee paid twice": {shape(funds(5), times(5, 1e4), change(5)).with(func(tx *Tx) { tx.Outputs[9].Owner = tx.Outputs[0].Owner }), Match{}},
	} {
		assert.Equal(t, c.want, d.Detect(c.tx), name)
	}
}

func TestLaunchDatesBindOnMainnetOnly(t *testing.T) {
	const launch = 1_554_076_800 // 2019-04-01
	tx := pool(5, 1e6, 1_000_001)
	for time, want := range map[int64]Family{0: Whirlpool, launch - 1: None, launch: Whirlpool} {
		tx.Time = time
		require.Equal(t, want, New(Defaults(), true, nil).Detect(tx).Family)
		require.Equal(t, Whirlpool, New(Defaults(), false, nil).Detect(tx).Family)
	}
	tooEarlyForWasabi := shape(funds(10), times(10, 1e7), change(10))
	tooEarlyForWasabi.Time = 1_500_000_000
	require.Equal(t, JoinMarket, New(Defaults(), true, nil).Detect(tooEarlyForWasabi).Family)
}

// A CoinJoin that went unseen for want of inputs would merge strangers.
func TestForgettingInputsNeverHidesACoinJoin(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	d, seen := New(Defaults(), false, nil), census{}
	for range 20_000 {
		n, value := 1+rng.IntN(12), []int64{9999, 1e6, 1e7}[rng.IntN(3)]
		tx := shape(times(n+rng.IntN(2), value), times(n, value), change(rng.IntN(n+2)))
		tx.Inputs[0].Owner = uint64(rng.IntN(4))
		known := d.Detect(tx)
		seen[known.Family]++

		rng.Shuffle(len(tx.Outputs), func(i, j int) { tx.Outputs[i], tx.Outputs[j] = tx.Outputs[j], tx.Outputs[i] })
		require.Equal(t, known, d.Detect(tx), "only Wasabi 2 reads the order")
		tx.Inputs[rng.IntN(len(tx.Inputs))] = Coin{}
		if known.Family != None {
			known.Confidence -= 20
			require.Equal(t, known, d.Detect(tx))
		}
	}
	require.Len(t, seen, 4)
}

func TestStoredFamilies(t *testing.T) {
	for number, name := range []string{"none", "whirlpool", "wasabi1", "wasabi2", "joinmarket"} {
		require.Equal(t, name, Family(number).String())
	}
}
