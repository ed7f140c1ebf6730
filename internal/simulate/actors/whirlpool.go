package actors

import (
	"slices"

	"github.com/assay-btc/assay/internal/simulate/draw"
	"github.com/assay-btc/assay/internal/simulate/forge"
	"github.com/assay-btc/assay/internal/simulate/truth"
)

// whirlpoolValues repeats the pools that are used most.
var whirlpoolValues = []int64{
	100_000, 100_000, 100_000, 100_000, 1_000_000, 1_000_000, 1_000_000, 2_500_000, 5_000_000, 25_000_000, 50_000_000,
}

const (
	entrants = 2 // a round's newcomers, who pay its fee
	stayers  = 3 // outputs of a round that wait for the next
)

// whirlpool mixes two newcomers with coins at exactly the pool's value, from
// the last round as far as they go.
func (w *World) whirlpool() bool {
	value := draw.From(&w.rand, whirlpoolValues...)
	waiting := w.remixers[value]
	waiting = waiting[:min(len(waiting), stayers)]
	var funding []output
	for i, o := range w.strangers(w.rand.Between(5, 8) - len(waiting)) {
		out := output{o.fresh().as(forge.P2WPKH).hold(), value}
		if i < entrants {
			out.value = value*w.rand.Amount(2, 4) + w.rand.Amount(value/2, value*3/4)
		}
		funding = append(funding, out)
	}
	inputs, ok := w.withdraw(funding)
	if !ok {
		return false
	}
	inputs = append(inputs, waiting...)
	w.remixers[value] = w.remixers[value][len(waiting):]
	premium := w.rand.Amount(600, 4_000)
	for i := range entrants {
		inputs[i] = w.tx0(inputs[i], value, premium)
	}
	w.soon(func() {
		outputs := make([]output, len(inputs))
		for i, c := range inputs {
			outputs[i] = output{w.owners[c.owner].fresh().as(forge.P2WPKH), value}
			if i < stayers {
				outputs[i].fate = held
			}
		}
		turn := w.rand.Below(len(outputs))
		outputs = slices.Concat(outputs[turn:], outputs[:turn])
		w.remixers[value] = append(w.remixers[value], w.sendJoin(truth.Whirlpool, inputs, outputs)...)
	})
	return true
}

// tx0 splits a newcomer's coin into equal ones just above the pool's value, and returns the first.
func (w *World) tx0(c coin, value, premium int64) coin {
	o := &w.owners[c.owner]
	own := o.fresh().as(forge.P2WPKH)
	w.begin(o, c)
	w.note()
	w.pay(w.markets[0].fresh().as(forge.P2WPKH), value/20) // the largest market runs the coordinator
	w.pay(own.hold(), value+premium)
	for range c.Value/value - 1 {
		w.pay(own, value+premium)
	}
	w.payRest(own)
	first := w.send()[0]
	w.record.tx0s = append(w.record.tx0s, w.lastTx())
	return first
}
