package shape

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/assay-btc/assay/internal/block"
	"github.com/assay-btc/assay/internal/script"
	"github.com/assay-btc/assay/services/detector/coinjoin"
)

func TestThresholds(t *testing.T) {
	const all, open, seller, note = block.SighashAll, block.SighashAll | block.SighashAnyoneCanPay, block.SighashSingle | block.SighashAnyoneCanPay, -1
	inputs := func(n int, more ...block.Sighash) []block.Sighash {
		return append(slices.Repeat([]block.Sighash{all}, n), more...)
	}
	yes, no := new(true), new(false)
	c := Classifier{Defaults(), coinjoin.New(coinjoin.Defaults(), true, nil)}
	for i, test := range []struct {
		inputs     []block.Sighash
		outputs    []int64
		shape      Shape
		multiParty *bool
	}{
		{nil, []int64{1, 2, 3, 4, 5}, Coinbase, no},
		{inputs(1), []int64{10, 50}, PeelStep, no},
		{inputs(1), []int64{49, 10}, Payment, no},
		{inputs(1), []int64{0, 0}, Payment, no},
		{inputs(1), []int64{note, 50}, Payment, no},
		{inputs(2), []int64{10, 50}, Payment, no},
		{inputs(4), []int64{1}, Payment, no},
		{inputs(5), []int64{1, 2, note}, Sweep, no},
		{inputs(5), []int64{1, 2, 3, 4, 5}, Other, no},
		{inputs(4), []int64{1, 2, 3, 4, 5}, BatchPayout, no},
		{inputs(1), []int64{1, 2, 3, 4, note}, Other, no},
		{inputs(5), []int64{note}, Data, no},
		{inputs(5, seller), []int64{1, 2}, MarketTrade, yes},
		{inputs(1, open), []int64{1, 2}, JointFunding, yes},
		{inputs(0, seller), []int64{1}, Payment, no},
		{[]block.Sighash{0, 0}, []int64{1}, Payment, nil},
		{[]block.Sighash{0, 0}, []int64{note, 5_000, 100_302, 100_302, 77_000}, WhirlpoolTx0, no},
		{inputs(1), []int64{note, 100_302, 77_000}, Payment, no},
	} {
		tx := Tx{Sighashes: test.inputs, Tx: coinjoin.Tx{Inputs: make([]coinjoin.Coin, len(test.inputs))}}
		for _, value := range test.outputs {
			if tx.Outputs = append(tx.Outputs, coinjoin.Coin{Value: value, Type: script.P2WPKH}); value == note {
				tx.Outputs[len(tx.Outputs)-1] = coinjoin.Coin{Type: script.NullData}
			}
		}
		v := c.Classify(&tx)
		assert.Equal(t, test.shape.String(), v.Shape.String(), "case %d", i)
		assert.Equal(t, test.multiParty, v.MultiParty(), "case %d", i)
		assert.Zero(t, testing.AllocsPerRun(1, func() { c.Classify(&tx) }))
	}
}
